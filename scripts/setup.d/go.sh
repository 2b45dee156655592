#!/usr/bin/env bash
# Vendors the Go libraries that suites need into the folder $1.
set -euo pipefail
command -v go >/dev/null || exit 0
mkdir -p "$1"
cd "$1"
export GOTOOLCHAIN=local GOWORK=off GOFLAGS=
cat >go.mod <<'END'
module libraries

go 1.19

require github.com/stretchr/testify v1.10.0
END
cat >libraries.go <<'END'
package libraries

import (
	_ "github.com/stretchr/testify/assert"
	_ "github.com/stretchr/testify/require"
)
END
go mod tidy
go mod vendor
