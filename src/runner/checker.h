/* Judges what a case printed. */
#pragma once

#include "runner/job.h"
#include "runner/outcome.h"

/* How the error of a checker program that crashed begins. */
#define CHECKER_GAVE_NO_VERDICT "the checker gave no verdict"

/* Builds a checker program and does its one run, wherever the solution ran. */
typedef struct {
    Outcome *(*run)(const Job *job, const void *data, GError **error);
    const void *data;
} CheckerRunner;

/* Turns an accepted run into WRONG_ANSWER if its output is not the expected one, and then keeps
 * only the start of what it printed. A checker program that does not compile, or that crashes, is
 * an error and no verdict. */
bool checker_judge(const Checker *checker, const JobRun *run, RunOutcome *outcome,
                   CheckerRunner runner, GError **error);
