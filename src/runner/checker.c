#include "runner/checker.h"

#include "base/error.h"
#include "runner/compare.h"

#define FEEDBACK "feedback/judgemessage.txt"

enum {
    EXIT_ACCEPT = 42,
    EXIT_REJECT = 43,
    MOST_FEEDBACK_BYTES = 2000,
    KEPT_OUTPUT_BYTES = 64 << 10,
};

static Job *checker_job(const Checker *checker, const JobRun *run, GBytes *output) {
    Job *job = job_new(checker->language, TEST_CASES);
    files_extend(job->files, checker->files);
    job->return_files = g_strdupv((char *[]){FEEDBACK, NULL});
    JobRun *judging = job_add_run(job, "checker");
    judging->limits = limits_default(TEST_UNIT);
    judging->input = bytes_ref(output);
    files_add(judging->files, "case.in", run->input);
    files_add(judging->files, "case.ans", run->expected);
    files_add(judging->files, FEEDBACK, NULL);
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    g_strv_builder_add_many(arguments, "case.in", "case.ans", "feedback/", NULL);
    if (checker->arguments)
        g_strv_builder_addv(arguments, (const char **)checker->arguments);
    if (run->checker_arguments)
        g_strv_builder_addv(arguments, (const char **)run->checker_arguments);
    judging->arguments = g_strv_builder_end(arguments);
    return job;
}

static char *reason_given(const RunOutcome *judged) {
    const File *feedback = files_find(judged->files, FEEDBACK);
    g_autofree char *text = bytes_excerpt(feedback ? feedback->content : NULL, MOST_FEEDBACK_BYTES);
    return g_strdup(*g_strstrip(text) ? text : "the checker rejected the output");
}

static bool ask_program(const Job *job, CheckerRunner runner, char **difference, GError **error) {
    g_autoptr(Outcome) outcome = runner.run(job, runner.data, error);
    if (!outcome)
        return false;
    if (!outcome->runs->len)
        return fail(error, ERROR_UNAVAILABLE, "the checker does not compile:\n%s",
                    outcome->compile_output ? outcome->compile_output : "");
    const RunOutcome *judged = outcome->runs->pdata[0];
    if (judged->exit_code == EXIT_REJECT)
        *difference = reason_given(judged);
    return judged->exit_code == EXIT_ACCEPT || judged->exit_code == EXIT_REJECT ||
           fail(error, ERROR_UNAVAILABLE, CHECKER_GAVE_NO_VERDICT ": %s",
                judged->message ? judged->message : "exited with status 0, not 42 or 43");
}

static bool compare(const Checker *checker, const JobRun *run, RunOutcome *outcome,
                    CheckerRunner runner, GError **error) {
    char *difference = NULL;
    g_autoptr(Job) job =
        checker->kind == CHECKER_PROGRAM ? checker_job(checker, run, outcome->out) : NULL;
    if (!job)
        difference = compare_output(checker, bytes_span(run->expected), bytes_span(outcome->out));
    else if (!ask_program(job, runner, &difference, error))
        return false;
    if (difference) {
        TestOutcome *test = outcome->tests->pdata[0];
        outcome->verdict = test->verdict = VERDICT_WRONG_ANSWER;
        outcome->message = difference;
        test->message = g_strdup(difference);
    }
    return true;
}

static void keep_start(GBytes **stream) {
    Span all = bytes_span(*stream);
    if (all.size <= KEPT_OUTPUT_BYTES)
        return;
    g_autoptr(GBytes) whole = *stream;
    *stream = g_bytes_new(all.data, KEPT_OUTPUT_BYTES);
}

bool checker_judge(const Checker *checker, const JobRun *run, RunOutcome *outcome,
                   CheckerRunner runner, GError **error) {
    if (!run->expected)
        return true;
    bool ok = outcome->verdict != VERDICT_ACCEPTED || compare(checker, run, outcome, runner, error);
    keep_start(&outcome->out);
    keep_start(&outcome->err);
    return ok;
}
