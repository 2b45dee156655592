#include "grading/result.h"

#include <math.h>

#include "base/list.h"

static void test_free(void *data) {
    TestResult *test = data;
    g_free(test->name);
    g_free(test->message);
    g_free(test);
}

Result *result_new(Verdict verdict, const char *message) {
    Result *result = g_new0(Result, 1);
    result->verdict = verdict;
    result->message = g_utf8_make_valid(message ? message : "", -1);
    result->tests = g_ptr_array_new_with_free_func(test_free);
    char **texts[] = {&result->out,       &result->err,        &result->compile_output,
                      &result->isolation, &result->accounting, &result->toolchain,
                      &result->yardstick};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] = g_strdup("");
    return result;
}

TestResult *result_add_test(Result *result, const char *name, Verdict verdict,
                            const char *message) {
    TestResult *test = g_new0(TestResult, 1);
    *test = (TestResult){g_strdup(name), verdict, g_strdup(message ? message : ""), .weight = 1};
    g_ptr_array_add(result->tests, test);
    return test;
}

void result_free(Result *result) {
    if (!result)
        return;
    g_free(result->message);
    g_ptr_array_unref(result->tests);
    g_free(result->out);
    g_free(result->err);
    g_free(result->compile_output);
    g_free(result->isolation);
    g_free(result->accounting);
    g_free(result->toolchain);
    g_free(result->yardstick);
    g_free(result);
}

/* 100, not 100.0. */
static json_t *number(double value) {
    return value == floor(value) ? json_integer((json_int_t)value) : json_real(value);
}

json_t *result_to_json(const Result *result) {
    json_t *tests = json_array();
    FOR_EACH (TestResult, test, result->tests)
        json_array_append_new(tests,
                              json_pack("{ss ss ss sb so}", "name", test->name, "verdict",
                                        verdict_name(test->verdict), "message", test->message,
                                        "hidden", test->hidden, "weight", number(test->weight)));
    json_t *json =
        json_pack("{ss so si si so ss sb}", "verdict", verdict_name(result->verdict), "score",
                  verdict_is_trusted(result->verdict) ? number(result->score) : json_null(),
                  "passed", (int)result->passed, "total", (int)result->total, "tests", tests,
                  "message", result->message, "tampered", result->tampered);
    json_object_update_new(json,
                           json_pack("{so so sI ss ss ss}", "time_ms", number(result->time_ms),
                                     "wall_ms", number(result->wall_ms), "memory_kb",
                                     (json_int_t)result->memory_kb, "stdout", result->out, "stderr",
                                     result->err, "compile_output", result->compile_output));
    json_object_update_new(json, json_pack("{ss ss ss ss}", "isolation", result->isolation,
                                           "accounting", result->accounting, "toolchain",
                                           result->toolchain, "yardstick", result->yardstick));
    return json;
}
