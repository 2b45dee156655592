/* What a runner saw of one job. Every string is valid UTF-8, and a message may be NULL. */
#pragma once

#include <glib.h>
#include <stdint.h>

#include "runner/verdict.h"

typedef struct {
    char *name;
    Verdict verdict;
    char *message;
} TestOutcome;

typedef struct {
    Verdict verdict; /* ACCEPTED only if every test passed and the run ended well */
    char *message;   /* why not */
    bool tampered;   /* the solution interfered with its tests; none of them counts as passed */
    GPtrArray
        *tests;    /* TestOutcome, never empty; a case or a script is one test, named as its run */
    int exit_code; /* -1 after a signal */
    int signal;
    int64_t cpu_us, wall_us, memory_kb;
    /* A run that was compared with an expected output keeps only the first 64 KiB of each. */
    GBytes *out, *err;
    GPtrArray *files; /* those of Job.return_files that existed */
} RunOutcome;

typedef struct {
    /* COMPILE_ERROR or RUNNER_UNAVAILABLE, with no runs; or the first failed run's verdict. */
    Verdict verdict;
    char *message;
    char *compile_output;
    int64_t build_us;
    GPtrArray *runs;    /* RunOutcome, in the job's order */
    char *toolchain;    /* for people: "Python 3.11.7, pytest 9.2.0" */
    char *toolchain_id; /* digest of toolchain, library and harness versions, for the yardstick */
    char *isolation;    /* "namespaces", "landlock", "none" or "judge0" */
    char *accounting;   /* "cgroup2", "cgroup1", "polling" or "judge0" */
} Outcome;

Outcome *outcome_new(void);
Outcome *outcome_unavailable(const char *message);
RunOutcome *outcome_add_run(Outcome *outcome);
TestOutcome *run_outcome_add_test(RunOutcome *run, const char *name, Verdict verdict,
                                  const char *message);
/* Derives the verdict from the runs, and drops those that do not count. */
void outcome_sum_up(Outcome *outcome, bool stop_at_failure);
void outcome_free(Outcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outcome, outcome_free)
