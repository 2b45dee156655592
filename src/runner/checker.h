/* Judges what a case printed. */
#pragma once

#include "runner/outcome.h"
#include "runner/program.h"

/* Turns an accepted run into WRONG_ANSWER if its output is not the expected one. A checker program
 * that does not compile, or that crashes, is an error and no verdict. */
bool checker_judge(const Task *task, const JobRun *run, RunOutcome *outcome, GError **error);
