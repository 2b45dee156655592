#include "runner/checker.h"

#include "base/error.h"
#include "runner/builds.h"
#include "runner/compare.h"
#include "runner/run.h"

#define FEEDBACK "feedback/judgemessage.txt"

enum {
    EXIT_ACCEPT = 42,
    EXIT_REJECT = 43,
    MOST_FEEDBACK_BYTES = 2000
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

static bool ask_program(const Task *task, const JobRun *run, GBytes *output, char **difference,
                        GError **error) {
    const Checker *checker = &task->job->checker;
    g_autoptr(Job) job = checker_job(checker, run, output);
    Task checking = {job, toolchain_of(language_find_runnable(checker->language), error),
                     task->cancel_fd};
    g_autoptr(Program) program = checking.toolchain ? builds_get(&checking, NULL, error) : NULL;
    if (!program)
        return false;
    if (program->rejected)
        return fail(error, ERROR_UNAVAILABLE, "the checker does not compile:\n%s",
                    program->log->str);
    g_autoptr(Outcome) outcome = outcome_new();
    RunOutcome *judged = outcome_add_run(outcome);
    if (!run_program(&checking, job->runs->pdata[0], program, judged, error))
        return false;
    if (judged->exit_code == EXIT_REJECT)
        *difference = reason_given(judged);
    return judged->exit_code == EXIT_ACCEPT || judged->exit_code == EXIT_REJECT ||
           fail(error, ERROR_UNAVAILABLE, "the checker gave no verdict: %s",
                judged->message ? judged->message : "exited with status 0, not 42 or 43");
}

bool checker_judge(const Task *task, const JobRun *run, RunOutcome *outcome, GError **error) {
    const Checker *checker = &task->job->checker;
    if (outcome->verdict != VERDICT_ACCEPTED || !run->expected)
        return true;
    char *difference = NULL;
    if (checker->kind != CHECKER_PROGRAM)
        difference = compare_output(checker, bytes_span(run->expected), bytes_span(outcome->out));
    else if (!ask_program(task, run, outcome->out, &difference, error))
        return false;
    if (difference) {
        TestOutcome *test = outcome->tests->pdata[0];
        outcome->verdict = test->verdict = VERDICT_WRONG_ANSWER;
        outcome->message = difference;
        test->message = g_strdup(difference);
    }
    return true;
}
