#include "grading/evidence.h"

#include "base/bytes.h"
#include "base/json.h"
#include "base/list.h"

enum {
    MOST_CASES_SHOWN = 20,
    EXCERPT_BYTES = 2048,
};

static void set_excerpt(json_t *test, const char *key, GBytes *bytes) {
    g_autofree char *text = bytes_excerpt(bytes, EXCERPT_BYTES);
    json_set_text(test, key, text);
}

/* Each case is one run and one test, and the visible ones come first. */
static void add_cases(json_t *evidence, const GPtrArray *tests, const Outcome *outcome) {
    unsigned shown = 0;
    JSON_EACH (test, json_at(evidence, "tests")) {
        const RunOutcome *run = outcome->runs->pdata[test_index];
        const Test *given = tests->pdata[test_index];
        if (run->verdict == VERDICT_ACCEPTED || shown++ >= MOST_CASES_SHOWN)
            continue;
        set_excerpt(test, "input", given->input);
        set_excerpt(test, "expected", given->expected);
        set_excerpt(test, "actual", run->out);
    }
}

static json_t *to_json(const Result *result) {
    int passed = 0, total = 0;
    FOR_EACH (TestResult, test, result->tests) {
        total += test->hidden;
        passed += test->hidden && test->verdict == VERDICT_ACCEPTED;
    }
    json_t *evidence = result_to_json(result);
    json_object_update_new(evidence,
                           json_pack("{si si}", "hidden_passed", passed, "hidden_total", total));
    return evidence;
}

json_t *evidence_without_run(Verdict verdict, const char *message) {
    g_autoptr(Result) result = result_new(verdict, message);
    return to_json(result);
}

static json_t *in_full(const Grading *grading, const Outcome *outcome) {
    g_autoptr(Result) result = grading_result(grading, outcome);
    g_autoptr(GPtrArray) tests = grading_tests(grading);
    json_t *evidence = to_json(result);
    if (grading->challenge->kind == TEST_CASES && result->tests->len == outcome->runs->len)
        add_cases(evidence, tests, outcome);
    return evidence;
}

/* The evidence as if the runs after the first `count` had not been made. */
static json_t *of_first_runs(const Grading *grading, const Outcome *outcome, unsigned count) {
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    for (unsigned i = 0; i < MIN(count, outcome->runs->len); i++)
        g_ptr_array_add(runs, outcome->runs->pdata[i]);
    Outcome part = {VERDICT_WRONG_ANSWER, .runs = runs};
    return runs->len ? in_full(grading, &part) : evidence_without_run(part.verdict, NULL);
}

json_t *evidence_for(Audience audience, const Grading *grading, const Outcome *outcome) {
    json_t *evidence = in_full(grading, outcome);
    g_autoptr(GPtrArray) tests = grading_tests(grading);
    unsigned visible = 0;
    bool compiled_in = false;
    FOR_EACH (Test, test, tests) {
        visible += test_is_visible(test);
        compiled_in |= test->visibility == VISIBILITY_WITHHELD;
    }
    if (audience == AUDIENCE_OWNER || visible == tests->len)
        return evidence;
    bool trusted = json_at(evidence, "score") != NULL;
    if (compiled_in)
        json_set_text(evidence, "compile_output", "");
    if (compiled_in && outcome->verdict == VERDICT_COMPILE_ERROR)
        json_set_text(evidence, "message", "it does not compile with the tests, which are hidden");
    if (!trusted)
        return evidence;
    json_auto_t *seen = of_first_runs(grading, outcome, visible);
    json_copy_keys(evidence, seen, "tests message stdout stderr time_ms wall_ms memory_kb");
    if (outcome->verdict != VERDICT_ACCEPTED && !*json_text_or_empty(seen, "message"))
        json_set_text(evidence, "message", "a hidden test failed");
    return evidence;
}
