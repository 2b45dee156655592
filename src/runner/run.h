/* One run of a built program, from box to verdict. */
#pragma once

#include "runner/outcome.h"
#include "runner/program.h"

/* How the run is started, which is known before the program is built. */
bool run_command(Task *task, const JobRun *run, Command *command, GError **error);
/* Fills in everything but a case's comparison. A solution that its own harness cannot parse gives
 * the verdict COMPILE_ERROR. */
bool run_program(Task *task, const JobRun *run, const Program *program, RunOutcome *outcome,
                 GError **error);
/* Fails every test that the run's source declares, without running any. */
void run_fail_all(const Task *task, const JobRun *run, RunOutcome *outcome, Verdict verdict,
                  const char *message);
