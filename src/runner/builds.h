/* Built programs, kept in memory by a digest of their source. */
#pragma once

#include "base/bytes.h"
#include "runner/program.h"

/* The solution compiled with the tests of `run`, or alone. */
Program *builds_get(Task *task, const JobRun *run, GError **error);
/* What a harness has made of a run's tests alone, as fields for the next parcel with the same. */
void builds_add_memo(const Task *task, const JobRun *run, GPtrArray *fields);
void builds_keep_memo(const Task *task, const JobRun *run, Span memo);
void builds_forget_all(void);
