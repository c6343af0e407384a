#!/usr/bin/env bash
# Draws the pictures of lab.md. `cargo xtask screenshots plots` runs it, with the program's path.
set -euo pipefail
voicemap=$(realpath "$1") images=$(realpath "$(dirname "$0")/../../docs/images") data=$(realpath "$VOICEMAP_DATA")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

"$voicemap" train table "$data/tables/wine.csv" --algorithm online --out wine.vmap
"$voicemap" plot wine.vmap --kind curves --out wine-curves.png
"$voicemap" train table "$data/tables/wine.csv" --out wine.vmap
for kind in u-matrix planes hits surfaces; do "$voicemap" plot wine.vmap --kind $kind --out wine-$kind.png; done
"$voicemap" plot wine.vmap --out wine-training.gif
# Every fifth wine, four of them with far too much magnesium.
awk -F, -v OFS=, 'NR == 1 { print } NR % 5 == 2 { if (++n >= 22 && n <= 25) $5 += 90; print }' "$data/tables/wine.csv" >line.csv
"$voicemap" monitor line.csv --map wine.vmap --picture wine-trajectory.png --out states.csv

"$voicemap" train sound "$data/snore.csv" --out snore.vmap
for kind in u-matrix surfaces; do "$voicemap" plot snore.vmap --kind $kind --out snore-$kind.png; done

for picture in wine-*.png snore-*.png; do convert "$picture" -resize 50% -strip "$images/$picture"; done
convert wine-training.gif -fuzz 3% -layers optimize "$images/wine-training.gif"
