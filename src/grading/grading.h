/* Challenge and solution to job; outcome to result. Any thread may call these. */
#pragma once

#include "challenge/challenge.h"
#include "grading/result.h"
#include "runner/outcome.h"

/* What a solution is graded against. Give the same to grading_job and grading_result. */
typedef struct {
    const Challenge *challenge;
    const Variant *variant;
    bool visible_only;    /* only the tests whose failures may be shown to the solution's author */
    bool stop_at_failure; /* the verdict is the same, but the runs left out count as failed */
} Grading;

/* The Test list that a job has a run for. */
GPtrArray *grading_tests(const Grading *grading);
/* False when `visible_only` leaves nothing to run, as in HumanEval. Such a job must not be made. */
bool grading_has_tests(const Grading *grading);
/* `solution` comes from challenge/solution.h or an Answer. The time-limit and memory-limit settings
 * replace the challenge's own. */
Job *grading_job(const Grading *grading, const GPtrArray *solution);
Result *grading_result(const Grading *grading, const Outcome *outcome);
/* A test's limits, after the settings and any calibration. */
Limits grading_limits(const Variant *variant, const Test *test);
/* The digest of the challenge's version, the language, the limits in force and the toolchain. */
char *grading_yardstick(const Grading *grading, const char *toolchain_id);
