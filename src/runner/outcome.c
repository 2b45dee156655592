#include "runner/outcome.h"

#include "base/file.h"

static void test_free(void *data) {
    TestOutcome *test = data;
    g_free(test->name);
    g_free(test->message);
    g_free(test);
}

static void run_free(void *data) {
    RunOutcome *run = data;
    g_free(run->message);
    g_ptr_array_unref(run->tests);
    g_bytes_unref(run->out);
    g_bytes_unref(run->err);
    g_ptr_array_unref(run->files);
    g_free(run);
}

Outcome *outcome_new(void) {
    Outcome *outcome = g_new0(Outcome, 1);
    outcome->runs = g_ptr_array_new_with_free_func(run_free);
    return outcome;
}

Outcome *outcome_unavailable(const char *message) {
    Outcome *outcome = outcome_new();
    outcome->verdict = VERDICT_RUNNER_UNAVAILABLE;
    outcome->message = g_utf8_make_valid(message, -1);
    return outcome;
}

RunOutcome *outcome_add_run(Outcome *outcome) {
    RunOutcome *run = g_new0(RunOutcome, 1);
    run->tests = g_ptr_array_new_with_free_func(test_free);
    run->files = files_new();
    g_ptr_array_add(outcome->runs, run);
    return run;
}

TestOutcome *run_outcome_add_test(RunOutcome *run, const char *name, Verdict verdict,
                                  const char *message) {
    TestOutcome *test = g_new0(TestOutcome, 1);
    *test = (TestOutcome){g_strdup(name), verdict, g_strdup(message)};
    g_ptr_array_add(run->tests, test);
    return test;
}

void outcome_sum_up(Outcome *outcome, bool stop_at_failure) {
    for (unsigned i = 0; i < outcome->runs->len && outcome->verdict == VERDICT_ACCEPTED; i++) {
        const RunOutcome *run = outcome->runs->pdata[i];
        outcome->verdict = run->verdict;
        outcome->message = g_strdup(run->message);
        if (stop_at_failure && run->verdict != VERDICT_ACCEPTED)
            g_ptr_array_set_size(outcome->runs, (int)i + 1);
    }
    if (outcome->verdict != VERDICT_COMPILE_ERROR)
        return;
    g_ptr_array_set_size(outcome->runs, 0);
    if (!outcome->compile_output)
        outcome->compile_output = g_steal_pointer(&outcome->message);
    g_free(outcome->message);
    outcome->message = g_strdup("the solution does not compile");
}

void outcome_free(Outcome *outcome) {
    if (!outcome)
        return;
    g_free(outcome->message);
    g_free(outcome->compile_output);
    g_ptr_array_unref(outcome->runs);
    g_free(outcome->toolchain);
    g_free(outcome->toolchain_id);
    g_free(outcome->isolation);
    g_free(outcome->accounting);
    g_free(outcome);
}
