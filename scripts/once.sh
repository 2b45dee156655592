#!/usr/bin/env bash
# Sourced by the other scripts, from the top of the repository.

# once NAME INPUT... -- COMMAND...: runs the command unless it has succeeded with these inputs.
once() {
    local name=$1 stamp="build/stamps/$1" inputs=() digest
    shift
    while [ "$1" != -- ]; do inputs+=("$1") && shift; done
    shift
    digest=$(cat "${inputs[@]}" | sha256sum)
    [ "$(cat "$stamp" 2>/dev/null)" != "$digest" ] || return 0
    echo "Setting up $name" >&2
    "$@"
    mkdir -p build/stamps
    echo "$digest" >"$stamp"
}
