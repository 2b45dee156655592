#include "base/error.h"
#include "base/list.h"
#include "challenge/solution.h"
#include "challenge/suite.h"
#include "challenge/tests_file.h"
#include "cli/command.h"
#include "cli/result_text.h"
#include "grading/batch.h"
#include "grading/calibration.h"

static char **test_paths, *task;
static gboolean as_json;

static const GOptionEntry options[] = {
    {"tests", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &test_paths,
     "Test file or folder to use instead of a challenge; may be repeated", "FILE"},
    {"task", 0, 0, G_OPTION_ARG_STRING, &task, "The challenge to use, if CHALLENGE is a suite",
     "ID"},
    {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print a line of JSON for each solution"},
    {0},
};

typedef struct {
    const char *path;
    const Variant *variant;
    GPtrArray *files;
    Verdict verdict;
} Submission;

static void submission_free(void *data) {
    Submission *submission = data;
    g_clear_pointer(&submission->files, g_ptr_array_unref);
    g_free(submission);
}

static void print_result(const char *path, const Result *result) {
    g_autofree char *name = terminal_safe(path);
    printf("%s%s%s  %s", terminal_colour(stdout, verdict_colour(result->verdict)),
           verdict_name(result->verdict), terminal_colour(stdout, COLOUR_NONE), name);
    if (verdict_is_trusted(result->verdict))
        printf("  score %.4g, %u of %u passed, %.0f ms, %.0f MiB", result->score, result->passed,
               result->total, result->time_ms, (double)result->memory_kb / 1024);
    puts(g_str_equal(result->isolation, "none") ? "  (no sandbox)" : "");
    print_reasons(result, 2);
    fflush(stdout);
}

static void on_result(Result *given, void *data) {
    g_autoptr(Result) result = given;
    Submission *submission = data;
    submission->verdict = result->verdict;
    if (!as_json) {
        print_result(submission->path, result);
        return;
    }
    g_autofree char *path = g_utf8_make_valid(submission->path, -1);
    json_t *line =
        json_pack("{ss ss}", "solution", path, "language", submission->variant->language->name);
    json_object_update_new(line, result_to_json(result));
    print_record(line);
}

/* All are read first, so that a wrong path is reported before anything runs. */
static GPtrArray *read_submissions(const Challenge *challenge, char **paths, GError **error) {
    g_autoptr(GPtrArray) submissions = g_ptr_array_new_with_free_func(submission_free);
    for (char **path = paths; *path; path++) {
        Submission *submission = g_new0(Submission, 1);
        g_ptr_array_add(submissions, submission);
        submission->path = *path;
        submission->files = solution_read(challenge, *path, &submission->variant, error);
        if (!submission->files)
            return NULL;
    }
    return g_steal_pointer(&submissions);
}

static int exit_status(const GPtrArray *submissions) {
    int status = EXIT_PASSED;
    FOR_EACH (Submission, submission, submissions) {
        if (verdict_is_fault(submission->verdict))
            return ERROR_UNAVAILABLE;
        if (submission->verdict != VERDICT_ACCEPTED)
            status = EXIT_FAILED;
    }
    return status;
}

static int grade(Challenge *challenge, char **sources, char **solutions, GError **error) {
    g_autoptr(GPtrArray) submissions = read_submissions(challenge, solutions, error);
    if (!submissions)
        return ERROR_INPUT;
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    g_strv_builder_addv(paths, (const char **)sources);
    g_strv_builder_addv(paths, (const char **)solutions);
    g_auto(GStrv) hidden = g_strv_builder_end(paths);
    g_autoptr(Dispatcher) dispatcher = dispatcher_start((const char *const *)hidden, error);
    if (!dispatcher || !challenge_calibrate(challenge, dispatcher, error))
        return ERROR_UNAVAILABLE;
    g_autoptr(Batch) batch = batch_new(dispatcher);
    FOR_EACH (Submission, submission, submissions)
        batch_add(batch, &(Grading){challenge, submission->variant}, submission->files, on_result,
                  submission);
    batch_finish(batch);
    return exit_status(submissions);
}

static Challenge *choose_challenge(const Suite *suite, const char *source, GError **error) {
    Challenge *first = suite->challenges->pdata[0];
    if (!task && suite->challenges->len + suite->skipped->len == 1)
        return first;
    Challenge *chosen = task ? (Challenge *)suite_find(suite, task) : NULL;
    const char *reason = task ? suite_skip_reason(suite, task) : NULL;
    if (reason)
        fail(error, ERROR_INPUT, "%s is skipped: %s", task, reason);
    else if (!chosen)
        fail(error, ERROR_INPUT, "%s has %s%s; choose one with --task, as in --task %s", source,
             task ? "no challenge " : "several challenges", task ? task : "", first->id);
    return chosen;
}

static int run(char **operands, GError **error) {
    if (g_strv_length(operands) < (test_paths ? 1U : 2U) || (test_paths && task))
        return fail(
            error, ERROR_INPUT,
            "usage: assay grade CHALLENGE SOLUTION..., or assay grade --tests FILE SOLUTION...");
    if (test_paths) {
        g_autoptr(Challenge) challenge = challenge_from_tests(test_paths, error);
        return challenge ? grade(challenge, test_paths, operands, error) : ERROR_INPUT;
    }
    g_autoptr(Suite) suite = suite_load(operands[0], error);
    Challenge *challenge = suite ? choose_challenge(suite, operands[0], error) : NULL;
    return challenge ? grade(challenge, (char *[]){suite->path, NULL}, operands + 1, error)
                     : ERROR_INPUT;
}

const CliCommand grade_command = {
    "grade",
    "CHALLENGE SOLUTION...",
    "Run solutions against a challenge's tests",
    SETTINGS_RUN_CODE,
    options,
    run,
};
