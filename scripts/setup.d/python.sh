#!/usr/bin/env bash
# Installs into the folder $1 what suites need. An interpreter's own packages take precedence.
set -euo pipefail
packages=(pytest)
python3 -c "import numpy" 2>/dev/null || packages+=(numpy)
rm -rf "$1"
build/tools/bin/pip install --quiet --target "$1" "${packages[@]}"
