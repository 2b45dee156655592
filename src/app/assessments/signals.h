/* The metrics of assessments. */
#pragma once

#include "app/service/metrics.h"
#include "runner/verdict.h"

/* COMPLETED, POLICY_BLOCKED or FAILED. */
const char *run_status(Verdict verdict);

/* `started_us` is from the monotonic clock. */
void signal_run(const char *language, Verdict verdict, int64_t started_us);
void signal_grading(const char *language, Verdict verdict, double seconds);
void signal_runner_failure(const char *language);
void signal_review(const char *decision, const char *status);
void signals_measure(GError **error);
