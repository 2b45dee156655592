#include "app/programs/judge0/input.h"

#include <math.h>
#include <string.h>

#include "app/programs/judge0/callback.h"
#include "app/programs/program.h"
#include "base/json.h"
#include "base/pattern.h"
#include "runner/language.h"

enum {
    MOST_LINE_CHARACTERS = 512,
    MOST_EXTRACT_KB = 10240,
};

typedef struct {
    const char *name;
    bool whole;
    double usual, least, most;
} Range;

static const Range ranges[] = {
    {"cpu_time_limit", false, 5, 0, 15},
    {"cpu_extra_time", false, 1, 0, 5},
    {"wall_time_limit", false, 10, 1, 20},
    {"memory_limit", true, 128000, 2048, 512000},
    {"stack_limit", true, 64000, 0, 128000},
    {"max_processes_and_or_threads", true, 60, 1, 120},
    {"max_file_size", true, 1024, 0, 4096},
    {"number_of_runs", true, 1, 1, 20},
    {0},
};

static const char *const switches[] = {"enable_per_process_and_thread_time_limit",
                                       "enable_per_process_and_thread_memory_limit",
                                       "redirect_stderr_to_stdout", "enable_network", NULL};

typedef struct {
    const json_t *given;
    json_t *input, *complaints;
} Reading;

G_GNUC_PRINTF(3, 4)
static void complain(const Reading *reading, const char *name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!json_object_get(reading->complaints, name))
        json_object_set_new(reading->complaints, name,
                            json_pack("[o]", json_vsprintf(format, arguments)));
    va_end(arguments);
}

/* Forms and the IDE send an empty string for what was left out. */
static const json_t *given_value(const Reading *reading, const char *name) {
    const json_t *value = json_at(reading->given, name);
    return json_is_string(value) && !json_string_length(value) ? NULL : value;
}

static json_t *number_in(const Range *range, double number) {
    return range->whole ? json_integer((json_int_t)number) : json_real(number);
}

static void read_range(const Reading *reading, const Range *range) {
    const json_t *value = given_value(reading, range->name);
    double number = range->usual;
    if (value && !number_from_json(value, &number))
        complain(reading, range->name, "is not a number");
    else if (number > range->most)
        complain(reading, range->name, "must be less than or equal to %g", range->most);
    else if (number < range->least)
        complain(reading, range->name, "must be greater than or equal to %g", range->least);
    else
        json_object_set_new(reading->input, range->name, number_in(range, number));
}

static bool is_on(const json_t *value) {
    static const char *const off[] = {"0", "f", "false", "off", NULL};
    g_autofree char *word =
        json_is_string(value) ? g_ascii_strdown(json_string_value(value), -1) : NULL;
    return word ? !g_strv_contains(off, word)
                : json_is_true(value) || json_number_value(value) != 0;
}

/* Judge0 takes a number where it expects text. */
static GBytes *read_text(const Reading *reading, const char *name, bool encoded) {
    const json_t *value = json_at(reading->given, name);
    g_autofree char *spelled =
        json_is_number(value) ? json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15)) : NULL;
    GBytes *text = spelled   ? bytes_from_text(spelled)
                   : encoded ? base64_from_json(value)
                             : bytes_from_json(value);
    if (value && !text)
        complain(reading, name, "is not a string");
    json_object_set_new(reading->input, name, base64_to_json(text));
    return text;
}

/* As Judge0 has Bash split them, but with nothing expanded. NULL if a quotation is left open. */
static GStrv split_words(const char *line) {
    g_autoptr(GString) plain = g_string_new(NULL);
    for (; line && *line; line++)
        if (!strchr("$&;<>|`", *line))
            g_string_append_c(plain, *line);
    GStrv words = NULL;
    g_autoptr(GError) error = NULL;
    g_shell_parse_argv(plain->str, NULL, &words, &error);
    return g_error_matches(error, G_SHELL_ERROR, G_SHELL_ERROR_EMPTY_STRING) ? g_new0(char *, 1)
                                                                             : words;
}

static const char *read_line(const Reading *reading, const char *name, glong most) {
    const json_t *value = given_value(reading, name);
    const char *line = json_string_value(value);
    if (value && (!line || strlen(line) != json_string_length(value)))
        complain(reading, name, "is not a string");
    else if (line && g_utf8_strlen(line, -1) > most)
        complain(reading, name, "is too long (maximum is %ld characters)", most);
    json_object_set_new(reading->input, name, line ? json_string(line) : json_null());
    return line;
}

/* Returns whether there are any. */
static bool read_words(const Reading *reading, const char *name) {
    g_auto(GStrv) words = split_words(read_line(reading, name, MOST_LINE_CHARACTERS));
    if (!words)
        complain(reading, name, "has a quotation that is not closed");
    return words && *words;
}

static const Judge0Language *read_language(const Reading *reading) {
    const json_t *value = given_value(reading, "language_id");
    double id = 0;
    bool is_number = number_from_json(value, &id) && fabs(id) < G_MAXINT;
    const Judge0Language *language = is_number ? judge0_language_of_id((int64_t)id) : NULL;
    if (language)
        json_object_set_new(reading->input, "language_id", json_integer((json_int_t)id));
    else if (is_number)
        complain(reading, "language_id", "language with id %d doesn't exist", (int)id);
    else
        complain(reading, "language_id", value ? "is not a number" : "can't be blank");
    return language;
}

/* Later versions of Judge0 call the scripts compile.sh and run.sh. */
static GPtrArray *unpack(GBytes *zip, const Judge0Language *language, GError **error) {
    GPtrArray *files = files_new();
    if (bytes_span(zip).size)
        zip_unpack(zip, (size_t)MOST_EXTRACT_KB << 10, files, error);
    for (const char *const *name = (const char *[]){"compile.sh", "run.sh", NULL};
         *name && !language->source_file; name++) {
        const File *script = files_find(files, *name);
        g_autofree char *short_name = g_strndup(*name, strcspn(*name, "."));
        if (script)
            files_add(files, short_name, script->content);
    }
    return files;
}

static void read_program(const Reading *reading, const Judge0Language *language, bool encoded) {
    g_autoptr(GBytes) source = read_text(reading, "source_code", encoded);
    g_autoptr(GBytes) zip = read_text(reading, "additional_files", true);
    bool blank = !pattern_matches(bytes_span(source), "\\S");
    bool scripted = language && !language->source_file;
    if (blank != scripted)
        complain(reading, "source_code", scripted ? "must be blank" : "can't be blank");
    if (read_words(reading, "compiler_options") && language && !language->compiled)
        complain(reading, "compiler_options",
                 "setting compiler options is only allowed for compiled languages");
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) files = language ? unpack(zip, language, &error) : NULL;
    g_autoptr(GBytes) any_source = bytes_from_text("");
    g_autoptr(Job) job =
        language ? program_job(language, scripted ? NULL : any_source, files) : NULL;
    if (job)
        files_fit_together(job->files, &error);
    if (error)
        complain(reading, "additional_files", "%s", error->message);
    else if (scripted && !files_find(files, "run"))
        complain(reading, "additional_files",
                 files->len ? "has no script called run" : "can't be blank");
}

json_t *judge0_input_read(const json_t *given, bool encoded, json_t *complaints) {
    json_auto_t *input = json_object();
    const Reading reading = {given, input, complaints};
    read_program(&reading, read_language(&reading), encoded);
    g_bytes_unref(read_text(&reading, "stdin", encoded));
    g_bytes_unref(read_text(&reading, "expected_output", encoded));
    read_words(&reading, "command_line_arguments");
    for (const Range *range = ranges; range->name; range++)
        read_range(&reading, range);
    for (const char *const *name = switches; *name; name++)
        json_object_set_new(input, *name, json_boolean(is_on(given_value(&reading, *name))));
    if (json_flag_at(input, "enable_network"))
        complain(&reading, "enable_network", "enabling network is not allowed");
    const char *url = read_line(&reading, "callback_url", CALLBACK_MOST_URL);
    const char *objection = url ? callback_objection(url) : NULL;
    if (objection)
        complain(&reading, "callback_url", "%s", objection);
    return json_object_size(complaints) ? NULL : json_incref(input);
}

/* To Judge0, 0 is no limit; here it is the most that may be asked for. */
static double limit_of(const json_t *input, const char *name) {
    const Range *range = ranges;
    while (!g_str_equal(range->name, name))
        range++;
    double asked = json_number_value(json_at(input, name));
    return asked > 0 ? asked : range->most;
}

static Limits limits_of(const json_t *input) {
    Limits limits = limits_default(TEST_CASES);
    limits.cpu_ms = (int64_t)ceil(1000 * limit_of(input, "cpu_time_limit"));
    limits.wall_ms = llround(1000 * limit_of(input, "wall_time_limit"));
    limits.memory_kb = llround(limit_of(input, "memory_limit"));
    limits.stack_kb = llround(limit_of(input, "stack_limit"));
    limits.tasks = llround(limit_of(input, "max_processes_and_or_threads"));
    limits.output_kb = limits.file_kb = llround(limit_of(input, "max_file_size"));
    return limits;
}

/* Java and Go compile every source anyway, and would stumble over one that is named. */
static GStrv options_of(const json_t *input, const Language *language) {
    g_auto(GStrv) words = split_words(json_text_at(input, "compiler_options"));
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    for (char **word = words; *word; word++)
        if (g_str_equal(language->harness, "c") || language_of_file(*word) != language)
            g_strv_builder_add(options, *word);
    return g_strv_builder_end(options);
}

Job *judge0_input_job(const json_t *input) {
    const Judge0Language *language = judge0_language_of_id(json_integer_at(input, "language_id"));
    g_autoptr(GBytes) source = base64_from_json(json_at(input, "source_code"));
    g_autoptr(GBytes) zip = base64_from_json(json_at(input, "additional_files"));
    g_autoptr(GBytes) given = base64_from_json(json_at(input, "stdin"));
    g_autoptr(GPtrArray) files = unpack(zip, language, NULL);
    Job *job = program_job(language, language->source_file ? source : NULL, files);
    job->compiler_options = options_of(input, language_find_runnable(language->language));
    for (int64_t i = 0; i < json_integer_at(input, "number_of_runs"); i++) {
        JobRun *run = program_add_run(job, limits_of(input), given);
        run->merges_streams = json_flag_at(input, "redirect_stderr_to_stdout");
        if (language->source_file)
            run->arguments = split_words(json_text_at(input, "command_line_arguments"));
    }
    return job;
}

void judge0_input_describe(json_t *config) {
    for (const Range *range = ranges; range->name; range++) {
        g_autofree char *twin = g_strconcat("max_", range->name, NULL);
        json_object_set_new(config, range->name, number_in(range, range->usual));
        json_object_set_new(config, twin, number_in(range, range->most));
    }
    for (const char *const *name = switches; *name; name++)
        json_object_set_new(config, *name, json_false());
    json_object_set_new(config, "max_extract_size", json_integer(MOST_EXTRACT_KB));
    json_object_set_new(config, "max_submission_batch_size", json_integer(JUDGE0_MOST_BATCH));
}
