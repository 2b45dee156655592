#include "dispatch/judge0/translation.h"

#include <math.h>
#include <signal.h>
#include <string.h>

#include "base/error.h"
#include "base/json.h"
#include "base/list.h"
#include "base/pattern.h"
#include "dispatch/judge0/wire.h"
#include "runner/ending.h"
#include "runner/language.h"

#define JAVA_TYPE "(?:(?:final|abstract)\\s+)*(?:class|enum|record|interface)\\s+(\\w+)"
/* A type at the start of a line, with no other between it and a main method. */
#define JAVA_MAIN_CLASS                                                  \
    "^(?:public\\s+)?" JAVA_TYPE "(?:.*+\\n(?!(?:public\\s+)?" JAVA_TYPE \
    "))*?.*?\\bvoid\\s+main\\s*\\("

/* A limit of ours under Judge0's name and in its unit. */
typedef struct {
    const char *name;
    size_t field;
    double divisor, least;
} Bound;

static const Bound bounds[] = {
    [BOX_OVER_CPU] = {"cpu_time_limit", offsetof(Limits, cpu_ms), 1000},
    [BOX_OVER_WALL] = {"wall_time_limit", offsetof(Limits, wall_ms), 1000, 1},
    [BOX_OVER_MEMORY] = {"memory_limit", offsetof(Limits, memory_kb), 1, 2048},
    [BOX_OVER_TASKS] = {"max_processes_and_or_threads", offsetof(Limits, tasks), 1},
    [BOX_OVER_OUTPUT] = {"max_file_size", offsetof(Limits, output_kb), 1},
};

static double bound_of(const Bound *bound, const Limits *limits) {
    return (double)*(const int64_t *)((const char *)limits + bound->field) / bound->divisor;
}

static double number_at(const json_t *object, const char *path) {
    double number;
    return number_from_json(json_at(object, path), &number) ? number : 0;
}

const json_t *host_language(const json_t *host, const char *language) {
    const Judge0Language *row = judge0_language_named(language);
    const json_t *offered = json_at(host, "languages");
    for (const int *id = row ? row->ids : NULL; id && *id; id++)
        for (size_t i = 0; i < json_array_size(offered); i++)
            if (json_integer_at(json_array_get(offered, i), "id") == *id)
                return json_array_get(offered, i);
    return NULL;
}

static void set_limit(json_t *submission, const json_t *host, const Bound *bound, double value) {
    g_autofree char *path = g_strconcat("config.max_", bound->name, NULL);
    double most = number_at(host, path);
    value = fmax(most > 0 ? fmin(value, most) : value, bound->least);
    json_object_set_new(submission, bound->name,
                        bound->divisor > 1 ? json_real(value) : json_integer((json_int_t)value));
}

static char *public_type(GBytes *source) {
    return pattern_capture(bytes_span(source), "^public\\s+" JAVA_TYPE);
}

/* Our compiler takes a public class in a file of any name; javac does not. */
static void add_java_source(GPtrArray *others, const File *file) {
    g_autofree char *type = public_type(file->content);
    g_autofree char *name = type ? g_strconcat(type, ".java", NULL) : g_strdup(file->name);
    g_autoptr(GBytes) text = bytes_without_bom(file->content);
    if (!g_str_equal(name, "Main.java")) {
        files_add(others, name, text);
        return;
    }
    g_autoptr(GBytes) modest = pattern_replace(bytes_span(text), "^public\\s+", "");
    files_add(others, "AssayMain.java", modest);
}

/* Judge0 compiles Main.java and starts the class Main. */
static GBytes *java_source(const File *entry, GPtrArray *others) {
    g_autofree char *main = pattern_capture(bytes_span(entry->content), JAVA_MAIN_CLASS);
    if (!main || g_str_equal(main, "Main"))
        return pattern_replace(bytes_span(entry->content), "\\A\\xEF\\xBB\\xBF|^public\\s+", "");
    add_java_source(others, entry);
    g_autofree char *starter = g_strdup_printf(
        "class Main { public static void main(String[] a) throws Throwable { %s.main(a); } }\n",
        main);
    return bytes_from_text(starter);
}

/* Returns the entry file as Judge0 needs it, and adds the solution's other files to `others`. */
static GBytes *split_sources(const Job *job, const Judge0Language *row, GPtrArray *others) {
    const File *entry = job->files->pdata[0];
    bool java = g_str_equal(row->language, "java");
    FOR_EACH (File, file, job->files) {
        if (file != entry && java && g_str_has_suffix(file->name, ".java"))
            add_java_source(others, file);
        else if (file != entry)
            files_add(others, file->name, file->content)->executable = file->executable;
    }
    /* Judge0 refuses a blank source, which is the solution's failure and not the server's. */
    if (!pattern_matches(bytes_span(entry->content), "\\S"))
        return bytes_from_text(g_str_equal(row->language, "python") ? "pass" : ";");
    if (java)
        return java_source(entry, others);
    /* As with our own runner, types are not checked; Judge0 has none for Node's modules. */
    if (g_str_equal(row->language, "typescript"))
        return pattern_replace(bytes_span(entry->content), "\\A(?:#!.*)?", "// @ts-nocheck\n");
    return g_bytes_ref(entry->content);
}

static void append_words(GString *line, char *const *words) {
    for (; words && *words; words++) {
        g_autofree char *quoted = g_shell_quote(*words);
        g_string_append_printf(line, "%s%s", line->len ? " " : "", quoted);
    }
}

/* Judge0's commands name one source file, and neither optimise nor link the maths library. */
static char *options_of(const json_t *host, const Job *job, const GPtrArray *others) {
    const Language *language = language_find_runnable(job->language);
    bool tuned = g_str_equal(language->harness, "c") &&
                 !json_is_false(json_at(host, "config.enable_compiler_options"));
    GString *line = g_string_new(tuned ? "-O2 -lm" : "");
    FOR_EACH (File, file, others)
        if (language_of_file(file->name) == language && !g_str_equal(language->harness, "node"))
            append_words(line, (char *[]){file->name, NULL});
    append_words(line, job->compiler_options);
    return g_string_free(line, !line->len);
}

json_t *submission_of_run(const json_t *host, const Job *job, const JobRun *run) {
    const Judge0Language *row = judge0_language_named(job->language);
    g_autoptr(GPtrArray) others = files_new();
    g_autoptr(GBytes) source = split_sources(job, row, others);
    g_autofree char *options = row->compiled ? options_of(host, job, others) : NULL;
    files_extend(others, run->files);
    g_autoptr(GBytes) zip = others->len ? zip_pack(others) : NULL;
    g_autoptr(GString) arguments = g_string_new(NULL);
    append_words(arguments, run->arguments);
    json_t *submission = json_pack(
        "{sO so so so sb sb}", "language_id", json_at(host_language(host, job->language), "id"),
        "source_code", base64_to_json(source), "stdin", base64_to_json(run->input),
        "additional_files", base64_to_json(zip), "redirect_stderr_to_stdout", run->merges_streams,
        "enable_network", false);
    json_set_text(submission, "compiler_options", options);
    json_set_text(submission, "command_line_arguments", arguments->len ? arguments->str : NULL);
    for (size_t i = BOX_OVER_CPU; i < G_N_ELEMENTS(bounds); i++)
        set_limit(submission, host, &bounds[i], bound_of(&bounds[i], &run->limits));
    if (json_at(host, "config.max_stack_limit"))
        set_limit(submission, host, &(Bound){"stack_limit", .divisor = 1},
                  (double)run->limits.memory_kb);
    return submission;
}

static char *text_at(const json_t *finished, const char *key) {
    g_autoptr(GBytes) bytes = base64_from_json(json_at(finished, key));
    return bytes ? bytes_to_text(bytes) : NULL;
}

static BoxReport report_of(const json_t *finished) {
    int64_t status = json_integer_at(finished, "status.id");
    BoxReport report = {BOX_EXITED, (int)number_at(finished, "exit_code"),
                        (int)number_at(finished, "exit_signal")};
    if (report.exit_code > JUDGE0_SIGNAL_BASE && report.exit_code <= JUDGE0_SIGNAL_BASE + SIGSYS)
        report.signal = report.exit_code - JUDGE0_SIGNAL_BASE;
    g_autofree char *message = text_at(finished, "message");
    if (status == JUDGE0_TIME_LIMIT)
        report.state = message && strstr(message, "wall") ? BOX_OVER_WALL : BOX_OVER_CPU;
    else if (status == JUDGE0_SIGXFSZ || report.signal == SIGXFSZ)
        report.state = BOX_OVER_OUTPUT;
    else if (report.signal == SIGKILL)
        report.state = BOX_OVER_MEMORY;
    /* A failure must not pass for success because its details are missing. */
    if (report.signal || (status > JUDGE0_WRONG_ANSWER && !report.exit_code))
        report.exit_code = -1;
    return report;
}

static bool is_our_limit(BoxState state, const JobRun *run, const json_t *asked, GError **error) {
    const Bound *bound = &bounds[state];
    return !bound->name || number_at(asked, bound->name) >= bound_of(bound, &run->limits) ||
           fail(error, ERROR_UNAVAILABLE,
                "the run reached Judge0's max_%s of %g, which is below the challenge's %g",
                bound->name, number_at(asked, bound->name), bound_of(bound, &run->limits));
}

bool outcome_add_submission(Outcome *outcome, const JobRun *run, const json_t *asked,
                            const json_t *finished, GError **error) {
    int64_t status = json_integer_at(finished, "status.id");
    g_autofree char *message = text_at(finished, "message");
    if (status >= JUDGE0_INTERNAL_ERROR)
        return fail(error, ERROR_UNAVAILABLE, "Judge0 failed: %s",
                    message ? message : "no reason given");
    /* Judge0 compiles again for each run, with that run's files at hand. */
    bool first = !outcome->runs->len;
    if (status == JUDGE0_COMPILATION_ERROR && !first)
        return fail(error, ERROR_UNAVAILABLE, "Judge0 compiled the solution only at times");
    if (first && !(run->hidden && run->files->len))
        outcome->compile_output = text_at(finished, "compile_output");
    if (status == JUDGE0_COMPILATION_ERROR) {
        outcome->verdict = VERDICT_COMPILE_ERROR;
        return true;
    }
    BoxReport report = report_of(finished);
    if (!is_our_limit(report.state, run, asked, error))
        return false;
    Ending ending = ending_of(&report, &run->limits, false);
    RunOutcome *ran = outcome_add_run(outcome);
    ran->verdict = ending.verdict;
    ran->message = ending.verdict == VERDICT_ACCEPTED ? NULL : g_strdup(ending.message);
    ran->exit_code = report.exit_code;
    ran->signal = report.signal;
    ran->cpu_us = llround(fmax(number_at(finished, "time"), 0) * G_USEC_PER_SEC);
    ran->wall_us = llround(fmax(number_at(finished, "wall_time"), 0) * G_USEC_PER_SEC);
    ran->memory_kb = llround(fmax(number_at(finished, "memory"), 0));
    ran->out = base64_from_json(json_at(finished, "stdout"));
    ran->err = base64_from_json(json_at(finished, "stderr"));
    run_outcome_add_test(ran, run->name, ran->verdict, ran->message);
    return true;
}
