#include <signal.h>

#include "app/evaluation/evaluation.h"
#include "base/error.h"
#include "base/json.h"
#include "base/list.h"
#include "cli/command.h"
#include "cli/progress.h"
#include "cli/score_text.h"

enum {
    MOST_PER_TASK = 100000,
    MOST_ATTEMPTS = 20,
};

static struct {
    GStrv models, samples, tasks, tags, languages;
    char *n, *k, *limit, *attempts, *out, *template, *fail_under;
    gboolean json;
} flags;

static const GOptionEntry options[] = {
    {"model", 'm', 0, G_OPTION_ARG_STRING_ARRAY, &flags.models, "A model to ask; may be repeated",
     "PROVIDER/NAME"},
    {"samples", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags.samples,
     "Grade the samples in this file instead", "FILE"},
    {"samples-per-task", 'n', 0, G_OPTION_ARG_STRING, &flags.n,
     "Samples of each task (1; all of a file)", "N"},
    {"pass-at", 'k', 0, G_OPTION_ARG_STRING, &flags.k, "The values of k in pass@k (1,10,100)",
     "K,..."},
    {"out", 'o', 0, G_OPTION_ARG_FILENAME, &flags.out,
     "Keep the results here, and resume from here", "DIR"},
    {"task", 0, 0, G_OPTION_ARG_STRING_ARRAY, &flags.tasks,
     "Only these ids; * and ? match anything", "PATTERN,..."},
    {"tag", 0, 0, G_OPTION_ARG_STRING_ARRAY, &flags.tags, "Only challenges with one of these tags",
     "TAG,..."},
    {"language", 0, 0, G_OPTION_ARG_STRING_ARRAY, &flags.languages, "Only these languages",
     "NAME,..."},
    {"limit", 0, 0, G_OPTION_ARG_STRING, &flags.limit, "Only the first N tasks", "N"},
    {"template", 0, 0, G_OPTION_ARG_FILENAME, &flags.template,
     "A prompt with placeholders such as {{prompt}}", "FILE"},
    {"attempts", 0, 0, G_OPTION_ARG_STRING, &flags.attempts,
     "Feed visible failures back, up to N tries in all", "N"},
    {"fail-under", 0, 0, G_OPTION_ARG_STRING, &flags.fail_under,
     "Exit with 1 if a model scores less: 0.8 or 80%", "SCORE"},
    {"json", 0, 0, G_OPTION_ARG_NONE, &flags.json, "Print a line of JSON for each model"},
    {0},
};

static volatile sig_atomic_t interruption;

/* Leaves `count` as it is when the flag was not given. */
static bool parse_count(const char *flag, const char *text, unsigned most, unsigned *count,
                        GError **error) {
    guint64 number = *count;
    if (text && !g_ascii_string_to_unsigned(text, 10, 1, most, &number, NULL))
        return fail(error, ERROR_INPUT, "%s: expected a whole number from 1 to %u, got \"%s\"",
                    flag, most, text);
    *count = (unsigned)number;
    return true;
}

static int by_value(const void *a, const void *b) {
    return (int)*(const unsigned *)a - (int)*(const unsigned *)b;
}

static bool parse_ks(GArray *ks, GError **error) {
    g_auto(GStrv) words = g_strsplit(flags.k ? flags.k : "", ",", -1);
    for (char **word = words; *word; word++) {
        unsigned k = 0;
        if (!parse_count("-k", g_strstrip(*word), MOST_PER_TASK, &k, error))
            return false;
        if (!g_array_binary_search(ks, &k, by_value, NULL))
            g_array_sort(g_array_append_val(ks, k), by_value);
    }
    return true;
}

static bool parse_threshold(double *threshold, GError **error) {
    if (!flags.fail_under)
        return true;
    char *end;
    *threshold = g_ascii_strtod(flags.fail_under, &end);
    if (*end == '%' || *threshold > 1)
        *threshold /= 100;
    return (end > flags.fail_under && !end[*end == '%'] && *threshold >= 0 && *threshold <= 1) ||
           fail(error, ERROR_INPUT,
                "--fail-under: expected a score such as 0.8 or 80%%, got \"%s\"", flags.fail_under);
}

/* A list may be given by repeating its flag, or with commas. */
static char *const *split_commas(GStrv *list) {
    if (!*list)
        return NULL;
    g_autofree char *joined = g_strjoinv(",", *list);
    g_strfreev(*list);
    *list = g_strsplit(joined, ",", -1);
    for (char **item = *list; *item; item++)
        g_strstrip(*item);
    return *list;
}

/* Operands after the suite are more models: --model a/x b/y. */
static bool take_operands(char **operands, GError **error) {
    if (!operands[0] || (operands[1] && !flags.models))
        return fail(error, ERROR_INPUT, "name one suite: a folder, a file, or \"humaneval\"");
    if (!flags.models == !flags.samples)
        return fail(error, ERROR_INPUT,
                    "give either --model PROVIDER/NAME (try demo/strong) or --samples FILE");
    if (flags.samples && flags.samples[1])
        return fail(error, ERROR_INPUT, "give one samples file; \"assay compare\" compares runs");
    if (flags.samples && (flags.attempts || flags.template))
        return fail(error, ERROR_INPUT, "--attempts and --template need --model");
    if (flags.samples)
        return true;
    g_autoptr(GStrvBuilder) models = g_strv_builder_new();
    g_strv_builder_addv(models, (const char **)flags.models);
    g_strv_builder_addv(models, (const char **)operands + 1);
    g_strfreev(flags.models);
    flags.models = g_strv_builder_end(models);
    return *split_commas(&flags.models) || fail(error, ERROR_INPUT, "--model needs a name");
}

static bool read_request(PlanRequest *request, GArray *ks, GError **error) {
    *request = (PlanRequest){
        .samples_path = flags.samples ? flags.samples[0] : NULL,
        .models = flags.models,
        .k = ks,
        .attempts = 1,
        .task_patterns = split_commas(&flags.tasks),
        .tags = split_commas(&flags.tags),
        .languages = split_commas(&flags.languages),
        .template_path = flags.template,
    };
    return parse_count("-n", flags.n, MOST_PER_TASK, &request->samples_per_task, error) &&
           parse_count("--limit", flags.limit, MOST_SAMPLES, &request->limit, error) &&
           parse_count("--attempts", flags.attempts, MOST_ATTEMPTS, &request->attempts, error) &&
           parse_ks(ks, error);
}

static void on_signal(int number) {
    interruption = number;
}

/* A second signal ends the process at once. One that the caller ignores, as nohup does, stays so.
 */
static void catch_interruptions(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESETHAND | SA_RESTART}, old;
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        if (sigaction(numbers[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
}

static void announce(const Evaluation *evaluation, const RunFolder *folder) {
    Progress progress = evaluation_progress(evaluation);
    if (folder && !flags.out)
        fprintf(stderr, "assay: replies and results are kept in %s\n", folder->path);
    if (folder && progress.replaced > 0)
        fprintf(
            stderr,
            "assay: %u earlier results are of other samples, tests or settings; they are now in "
            "%s/" RUN_REPLACED "\n",
            progress.replaced, folder->path);
    if (progress.reused > 0)
        fprintf(stderr, "assay: resuming: %u of %u results are there already\n", progress.reused,
                progress.total);
}

static bool drive(Evaluation *evaluation, GError **error) {
    catch_interruptions();
    ProgressBar bar = progress_start();
    bool ok = true;
    while (ok && !interruption && !evaluation_is_over(evaluation)) {
        ok = evaluation_step(evaluation, error);
        progress_update(&bar, evaluation);
    }
    progress_end(&bar);
    return ok && evaluation_finish(evaluation, error);
}

static bool check_available(const Scoreboard *scores, GError **error) {
    FOR_EACH (ModelScore, model, scores->models)
        if (model->fallback && !model_score_obstacle(model))
            return true;
    FOR_EACH (ModelScore, model, scores->models)
        if (model_score_obstacle(model))
            return fail(error, ERROR_UNAVAILABLE, "%s: %s", model->name,
                        model_score_obstacle(model));
    return true;
}

/* A model passes only if it would even were every lost sample wrong. */
static int judge(const Scoreboard *scores, double threshold, GError **error) {
    int status = EXIT_PASSED;
    FOR_EACH (ModelScore, model, scores->models) {
        g_autoptr(GArray) ks = model_score_ks(scores, model);
        unsigned k = ks->len > 0 ? g_array_index(ks, unsigned, 0) : 1;
        Estimate score = {0};
        if (model->fallback)
            continue;
        if (model_score_pass_at_k(model, k, TRY_FIRST, &score) && score.mean < threshold - 1e-9) {
            fprintf(stderr, "assay: a pass@%u of %.2f%% is under %.4g%%\n", k, 100 * score.mean,
                    100 * threshold);
            status = EXIT_FAILED;
        } else if (model_score_floor(model, k) < threshold - 1e-9) {
            return fail(error, ERROR_UNAVAILABLE,
                        "%s: too many samples were lost to tell whether it reaches %.4g%%",
                        model->name, 100 * threshold);
        }
    }
    return status;
}

static int conclude(const Evaluation *evaluation, const RunFolder *folder, double threshold,
                    GError **error) {
    const Scoreboard *scores = evaluation_scores(evaluation);
    Progress progress = evaluation_progress(evaluation);
    if (interruption)
        fprintf(stderr, "assay: interrupted after %u of %u samples\n", progress.done,
                progress.total);
    else
        (flags.json ? print_scores_as_json : print_scores)(scores);
    (void)fflush(stdout);
    if (folder && !json_is_true(json_at(scores->manifest, "finished")))
        fputs("assay: run the same command again to get the missing results\n", stderr);
    if (interruption || !check_available(scores, error))
        return EXIT_FAILED;
    return judge(scores, threshold, error);
}

typedef struct {
    Suite *suite;
    const PlanRequest *request;
    GError *error;
} Planning;

static void *make_plan(void *data) {
    Planning *planning = data;
    return plan_new(planning->suite, planning->request, &planning->error);
}

/* Reads the samples while the runner starts. A fault in the user's input is the one to report.
 * The results folder need not exist until the first toolchain is probed. */
static Plan *plan_and_start(Suite *suite, const PlanRequest *request, Dispatcher **dispatcher,
                            GError **error) {
    Planning planning = {suite, request};
    GThread *reader = g_thread_new("plan", make_plan, &planning);
    g_autofree char *runs = flags.out ? g_strdup(flags.out) : run_folder_home();
    const char *hidden[] = {suite->path, runs, request->samples_path, NULL};
    *dispatcher = dispatcher_start(hidden, error);
    g_autoptr(Plan) plan = g_thread_join(reader);
    if (!plan) {
        g_clear_error(error);
        g_propagate_error(error, planning.error);
    }
    return *dispatcher ? g_steal_pointer(&plan) : NULL;
}

static int evaluate(Suite *suite, const PlanRequest *request, double threshold, GError **error) {
    g_autoptr(Dispatcher) dispatcher = NULL;
    g_autoptr(Plan) plan = plan_and_start(suite, request, &dispatcher, error);
    if (!plan)
        return ERROR_INPUT;
    g_autofree char *name = !flags.out && plan_is_paid(plan) ? plan_name(plan) : NULL;
    g_autofree char *path = name ? run_folder_default(name) : g_strdup(flags.out);
    g_autoptr(RunFolder) folder = path ? run_folder_open(path, error) : NULL;
    if ((path && !folder) || !plan_settle(plan, dispatcher, error))
        return ERROR_UNAVAILABLE;
    g_autoptr(Evaluation) evaluation = evaluation_new(plan, dispatcher, folder, error);
    if (!evaluation)
        return ERROR_UNAVAILABLE;
    announce(evaluation, folder);
    return drive(evaluation, error) ? conclude(evaluation, folder, threshold, error)
                                    : ERROR_UNAVAILABLE;
}

static int run(char **operands, GError **error) {
    PlanRequest request;
    g_autoptr(GArray) ks = g_array_new(false, false, sizeof(unsigned));
    double threshold = 0;
    if (!take_operands(operands, error) || !read_request(&request, ks, error) ||
        !parse_threshold(&threshold, error))
        return ERROR_INPUT;
    g_autoptr(Suite) suite = suite_load(operands[0], error);
    int status = suite ? evaluate(suite, &request, threshold, error) : ERROR_INPUT;
    /* A shell stops its own loop only if the command dies of the signal. */
    if (interruption && !*error)
        (void)raise(interruption);
    return status;
}

const CliCommand eval_command = {
    .name = "eval",
    .operands = "SUITE (--model PROVIDER/NAME... | --samples FILE)",
    .summary = "Score models, or a file of samples, on a suite",
    .settings = SETTINGS_RUN_CODE | SETTINGS_MODELS,
    .options = options,
    .run = run,
};
