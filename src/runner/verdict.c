#include "runner/verdict.h"

#include <glib.h>

static const struct {
    const char *name;
    bool trusted, fault;
} verdicts[VERDICT_COUNT] = {
    [VERDICT_ACCEPTED] = {"ACCEPTED", .trusted = true},
    [VERDICT_WRONG_ANSWER] = {"WRONG_ANSWER", .trusted = true},
    [VERDICT_RUNTIME_ERROR] = {"RUNTIME_ERROR", .trusted = true},
    [VERDICT_TIME_LIMIT_EXCEEDED] = {"TIME_LIMIT_EXCEEDED", .trusted = true},
    [VERDICT_MEMORY_LIMIT_EXCEEDED] = {"MEMORY_LIMIT_EXCEEDED", .trusted = true},
    [VERDICT_OUTPUT_LIMIT_EXCEEDED] = {"OUTPUT_LIMIT_EXCEEDED", .trusted = true},
    [VERDICT_COMPILE_ERROR] = {"COMPILE_ERROR"},
    [VERDICT_POLICY_BLOCKED] = {"POLICY_BLOCKED"},
    [VERDICT_RUNNER_UNAVAILABLE] = {"RUNNER_UNAVAILABLE", .fault = true},
    [VERDICT_GENERATION_FAILED] = {"GENERATION_FAILED", .fault = true},
};

const char *verdict_name(Verdict verdict) {
    return verdicts[verdict].name;
}

bool verdict_parse(const char *name, Verdict *verdict) {
    for (int i = 0; i < VERDICT_COUNT; i++) {
        if (g_strcmp0(name, verdicts[i].name) == 0) {
            *verdict = (Verdict)i;
            return true;
        }
    }
    return false;
}

bool verdict_is_trusted(Verdict verdict) {
    return verdicts[verdict].trusted;
}

bool verdict_is_fault(Verdict verdict) {
    return verdicts[verdict].fault;
}
