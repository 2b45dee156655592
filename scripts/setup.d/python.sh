#!/usr/bin/env bash
# Installs into the folder $1 what suites need and the interpreter on PATH lacks.
set -euo pipefail
mkdir -p "$1"
rm -rf "${1:?}"/*
for package in pytest numpy; do
    python3 -c "import $package" 2>/dev/null || build/tools/bin/pip install --quiet --target "$1" "$package"
done
