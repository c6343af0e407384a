; The Windows installer. `cargo xtask package` defines VERSION, the package's FOLDER and the file to write, OUT.
; An administrator installs for everyone, and anyone else for themselves. Records and settings are never touched.

Unicode true
!include LogicLib.nsh
!include MUI2.nsh

Name voicemap
OutFile "${OUT}"
RequestExecutionLevel highest
ManifestDPIAware true
SetCompressor /SOLID lzma

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\voicemap"
!define MUI_ICON voicemap.ico
!define MUI_UNICON voicemap.ico
!define MUI_COMPONENTSPAGE_NODESC
!insertmacro MUI_PAGE_COMPONENTS
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Holds the CLAP and VST3 folders.
Var Common

!macro ForEveryone
  SetShellVarContext all
  StrCpy $INSTDIR "$PROGRAMFILES64\voicemap"
  StrCpy $Common "$COMMONFILES64"
!macroend

!macro ForThisUser
  SetShellVarContext current
  StrCpy $INSTDIR "$LOCALAPPDATA\Programs\voicemap"
  StrCpy $Common "$LOCALAPPDATA\Programs\Common"
!macroend

Function .onInit
  SetRegView 64
  UserInfo::GetAccountType
  Pop $0
  ${If} $0 == Admin
    !insertmacro ForEveryone
  ${Else}
    !insertmacro ForThisUser
  ${EndIf}
FunctionEnd

Function un.onInit
  SetRegView 64
  UserInfo::GetAccountType
  Pop $0
  ${If} $INSTDIR != "$PROGRAMFILES64\voicemap"
    !insertmacro ForThisUser
  ${ElseIf} $0 == Admin
    !insertmacro ForEveryone
  ${Else}
    MessageBox MB_ICONSTOP "An administrator installed voicemap for everyone, and only an administrator can remove it." /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Section "The app and its manual"
  SectionIn RO
  SetOutPath "$INSTDIR"
  File /r "${FOLDER}\*"
  File voicemap.ico
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\voicemap.lnk" "$INSTDIR\voicemap-app.exe" "" "$INSTDIR\voicemap.ico"
  CreateShortcut "$SMPROGRAMS\voicemap manual.lnk" "$INSTDIR\manual\index.html"
  WriteRegStr SHCTX "${ENTRY}" DisplayName voicemap
  WriteRegStr SHCTX "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr SHCTX "${ENTRY}" DisplayIcon "$INSTDIR\voicemap.ico"
  WriteRegStr SHCTX "${ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
SectionEnd

Section "The CLAP and VST3 plugins"
  SetOutPath "$Common\CLAP"
  File "${FOLDER}\plugins\voicemap.clap"
  SetOutPath "$Common\VST3\voicemap.vst3"
  File /r "${FOLDER}\plugins\voicemap.vst3\*"
SectionEnd

; Only what was installed goes, in case the user has saved something beside it.
Section Uninstall
  Delete "$SMPROGRAMS\voicemap.lnk"
  Delete "$SMPROGRAMS\voicemap manual.lnk"
  Delete "$Common\CLAP\voicemap.clap"
  RMDir /r "$Common\VST3\voicemap.vst3"
  RMDir /r "$INSTDIR\completions"
  RMDir /r "$INSTDIR\licences"
  RMDir /r "$INSTDIR\manual"
  RMDir /r "$INSTDIR\plugins"
  Delete "$INSTDIR\voicemap.exe"
  Delete "$INSTDIR\voicemap-app.exe"
  Delete "$INSTDIR\voicemap.ico"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  DeleteRegKey SHCTX "${ENTRY}"
SectionEnd
