/* A verdict, a score and the evidence for them. Every string is valid UTF-8 and never NULL, but is
 * the solution's own text: escape it before it reaches a terminal or a page. */
#pragma once

#include <glib.h>
#include <jansson.h>

#include "runner/verdict.h"

typedef struct {
    char *name;
    Verdict verdict;
    char *message;
    bool hidden; /* neither it nor its message may be shown to the solution's author */
    double weight;
} TestResult;

typedef struct {
    Verdict verdict;
    char *message; /* why it was not accepted; it may come from a hidden test */
    bool tampered;
    double score; /* the weighted share of tests passed, 0 to 100, if verdict_is_trusted() */
    unsigned passed, total;
    GPtrArray *tests;        /* TestResult */
    double time_ms, wall_ms; /* CPU and wall time over all runs */
    double slowest_ms;       /* CPU time of the longest run */
    int64_t memory_kb;       /* the peak of any run */
    char *out, *err;         /* excerpts, of the first run that failed or else of the first run */
    char *compile_output;
    char *isolation, *accounting, *toolchain; /* as in Outcome */
    char *yardstick;
} Result;

/* A result with no evidence, as for a sample that never reached a runner. */
Result *result_new(Verdict verdict, const char *message);
TestResult *result_add_test(Result *result, const char *name, Verdict verdict, const char *message);
/* verdict, score, passed, total, tests[]{name, verdict, message, hidden, weight}, message,
 * tampered, time_ms, wall_ms, memory_kb, stdout, stderr, compile_output, isolation, accounting,
 * toolchain and yardstick. Dump it with RESULT_JSON_FLAGS. */
json_t *result_to_json(const Result *result);
#define RESULT_JSON_FLAGS (JSON_COMPACT | JSON_REAL_PRECISION(15))
void result_free(Result *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Result, result_free)
