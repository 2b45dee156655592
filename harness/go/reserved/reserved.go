// Package reserved is the only part of the harness that a solution's package imports. That makes
// the channel take its secrets before any of the solution is initialised. It is also imported under
// each name that the tests rely on, so a solution that declares one of them does not compile.
package reserved

import _ "assay/channel"

// Name lets such an import count as used.
const Name = 0
