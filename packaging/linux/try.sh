#!/bin/sh
# Installs a package's folder for a new user, runs it, upgrades it and removes it. Usage: try.sh FOLDER
set -eu
package=$(readlink -f "$1")
recording=$(readlink -f "$(dirname "$0")/../../tests/files/tones/tone.flac")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export HOME="$scratch/new user"
unset XDG_DATA_HOME VOICEMAP_HOME
mkdir -p "$HOME/.local/share/voicemap"
cd "$HOME"
echo mine >.local/share/voicemap/settings.json

"$package/install.sh"
.local/bin/voicemap analyze "$recording" --out "$scratch/results"
test "$(cat "$scratch"/results/*.csv | wc -l)" -gt 10
desktop-file-validate .local/share/applications/voicemap.desktop
test -s .local/share/icons/hicolor/scalable/apps/voicemap.svg
grep -q install-plugins .local/share/bash-completion/completions/voicemap
grep -q 'href="therapy.html' .local/lib/voicemap/manual/index.html
for terms in 'Mozilla Public License Version 2.0' 'SIL OPEN FONT LICENSE' 'Bitstream'; do
    grep -q "$terms" .local/lib/voicemap/licences/libraries.txt
done

echo old >.clap/voicemap.clap
echo old >.vst3/voicemap.vst3/left-over
"$package/install.sh"
cmp "$package/plugins/voicemap.clap" .clap/voicemap.clap
diff -r "$package/plugins/voicemap.vst3" .vst3/voicemap.vst3

.local/lib/voicemap/install.sh --remove
test "$(find . ! -type d)" = ./.local/share/voicemap/settings.json
echo "The package installs, runs, upgrades and is removed."
