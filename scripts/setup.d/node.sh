#!/usr/bin/env bash
# Installs the packages of harness/node/package.json into $1/node_modules.
set -euo pipefail
harness="$(cd "$(dirname "$0")/../.." && pwd)/harness/node"

mkdir -p "$1"
cd "$1"
cmp -s "$harness/package-lock.json" installed.json && exit
if ! command -v npm >/dev/null; then
    echo "npm is not installed, so TypeScript has no compiler." >&2
    exit 1
fi
cp "$harness/package.json" "$harness/package-lock.json" .
npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2
cp package-lock.json installed.json
