/* SandboxFusion's run_code. It stores nothing. */
#pragma once

#include "app/service/call.h"

json_t *run_code(const Call *call, GError **error);
