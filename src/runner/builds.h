/* Built programs, kept in memory by a digest of their source. */
#pragma once

#include "runner/program.h"

/* The solution compiled with the tests of `run`, or alone. */
Program *builds_get(Task *task, const JobRun *run, GError **error);
void builds_forget_all(void);
