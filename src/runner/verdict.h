#pragma once

#include <stdbool.h>

typedef enum {
    VERDICT_ACCEPTED,
    VERDICT_WRONG_ANSWER,
    VERDICT_RUNTIME_ERROR,
    VERDICT_TIME_LIMIT_EXCEEDED,
    VERDICT_MEMORY_LIMIT_EXCEEDED,
    VERDICT_OUTPUT_LIMIT_EXCEEDED,
    VERDICT_COMPILE_ERROR,
    VERDICT_POLICY_BLOCKED,
    VERDICT_RUNNER_UNAVAILABLE,
    VERDICT_GENERATION_FAILED,
    VERDICT_COUNT,
} Verdict;

const char *verdict_name(Verdict verdict);
bool verdict_parse(const char *name, Verdict *verdict);
/* Whether the tests ran, so that a score means something. */
bool verdict_is_trusted(Verdict verdict);
/* Whether the fault is ours or a provider's. Such a sample is retried, never counted as wrong. */
bool verdict_is_fault(Verdict verdict);
