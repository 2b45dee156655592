/* A job on its way to an outcome: build once, do each run, finish. Runs may be done in any order,
 * and on several threads at once. */
#pragma once

#include "runner/job.h"
#include "runner/outcome.h"

typedef struct Execution Execution;

/* Takes the job. */
Execution *execution_new(Job *job);
/* Checks the job and finds its toolchain. */
void execution_prepare(Execution *execution);
/* Returns how many runs there are to do. */
unsigned execution_build(Execution *execution);
/* Returns false if the runs after this one are no longer needed. */
bool execution_run(Execution *execution, unsigned index);
/* May be called from any thread, until execution_finish(). */
void execution_cancel(Execution *execution);
/* Frees the execution. The first `runs_done` runs have been done. */
Outcome *execution_finish(Execution *execution, unsigned runs_done);
