#!/bin/sh
# Installs voicemap for this user: the command, its entry in the applications menu, and both plugins.
# `install.sh --remove` takes them away again. Neither touches your records or settings.
set -eu
here=$(dirname "$(readlink -f "$0")")
share=${XDG_DATA_HOME:-$HOME/.local/share}
program=$HOME/.local/lib/voicemap
command=$HOME/.local/bin/voicemap
entry=$share/applications/voicemap.desktop
icon=$share/icons/hicolor/scalable/apps/voicemap.svg
bash=$share/bash-completion/completions/voicemap
fish=$share/fish/vendor_completions.d/voicemap.fish

case ${1:-} in
"") ;;
--remove)
    rm -rf "$program" "$command" "$entry" "$icon" "$bash" "$fish" "$HOME/.clap/voicemap.clap" "$HOME/.vst3/voicemap.vst3"
    echo "voicemap is removed. Your records and settings are still in $share/voicemap."
    exit
    ;;
*)
    echo "Usage: install.sh [--remove]" >&2
    exit 2
    ;;
esac

if ! "$here/voicemap" --version; then
    echo "voicemap cannot start, so nothing was installed. It needs ALSA's library: on Debian or Ubuntu, libasound2." >&2
    echo "$here/manual/install.html lists all that it needs." >&2
    exit 1
fi

for path in "$program" "$command" "$entry" "$icon" "$bash" "$fish"; do mkdir -p "$(dirname "$path")"; done
rm -rf "$program.new"
cp -R "$here" "$program.new"
rm -rf "$program"
mv "$program.new" "$program"
ln -sf "$program/voicemap" "$command"
ln -sf "$program/voicemap.svg" "$icon"
ln -sf "$program/completions/voicemap.bash" "$bash"
ln -sf "$program/completions/voicemap.fish" "$fish"
# A desktop's PATH may lack ~/.local/bin.
{
    grep -v '^Exec=' "$program/voicemap.desktop"
    printf 'Exec="%s" %%f\n' "$program/voicemap"
} >"$entry"
"$command" install-plugins

echo "Start voicemap from the applications menu, or with $command"
echo "The manual is $program/manual/index.html"
