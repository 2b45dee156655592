/* The system calls that a box may make. */
#pragma once

#include <glib.h>

#include "sandbox/confine/control.h"

/* A descriptor that holds the compiled seccomp program, or -1. Without a cgroup (`metered` false),
 * calls that hold memory outside any process are refused as well. */
int filter_compile(Tier tier, bool metered, GError **error);
