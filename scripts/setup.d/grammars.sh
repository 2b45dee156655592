#!/usr/bin/env bash
# Compiles the grammars of harness/grammars/package.json into $1/libgrammars.a. They are 40 MB of
# generated C that changes only with the lock file, so no build or linter sees them.
set -euo pipefail
pins="$(cd "$(dirname "$0")/../.." && pwd)/harness/grammars"

mkdir -p "$1"
cd "$1"
cmp -s "$pins/package-lock.json" installed.json && exit
cp "$pins/package.json" "$pins/package-lock.json" .
npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2
for folder in cpp typescript/typescript c go java javascript python; do
    for source in "node_modules/tree-sitter-$folder/src"/{parser,scanner}.c; do
        [ ! -f "$source" ] || echo "-I${source%/*} $source -o ${folder#*/}-$(basename "$source" .c).o"
    done
done | xargs -L 1 -P "$(nproc)" "${CC:-cc}" -c -w -O1 -fPIE -fstack-protector-strong
rm -f libgrammars.a
ar rcs libgrammars.a ./*.o
rm -r ./*.o node_modules
cp package-lock.json installed.json
