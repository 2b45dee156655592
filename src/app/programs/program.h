/* Running a program for its output, as the APIs of Judge0 and SandboxFusion do. */
#pragma once

#include "dispatch/judge0/wire.h"
#include "runner/job.h"
#include "runner/outcome.h"

/* A job without runs. `source` is NULL for a multi-file program. */
Job *program_job(const Judge0Language *language, GBytes *source, const GPtrArray *files);
/* The limits are widened to what the language's runtime needs. */
JobRun *program_add_run(Job *job, Limits limits, GBytes *input);
/* An interpreter finds a syntax error as it runs, so that becomes a run which exits with 1. */
void program_settle(const Judge0Language *language, Outcome *outcome);
