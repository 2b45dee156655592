#include "app/programs/judge0/output.h"

#include <signal.h>
#include <string.h>

#include "app/programs/judge0/about.h"
#include "app/programs/program.h"
#include "base/list.h"

#define USUAL_FIELDS "stdout,time,memory,stderr,token,compile_output,message,status"

typedef enum {
    FORM_PLAIN,
    FORM_TEXT,    /* kept in base64 */
    FORM_DECIMAL, /* shown as a string */
    FORM_STATUS,
    FORM_LANGUAGE,
} Form;

typedef struct {
    const char *names; /* with a space on either side of each */
    const char *part;  /* of the row; NULL for the row itself */
    Form form;
} FieldGroup;

static const FieldGroup field_groups[] = {
    {" token language_id status_id created_at finished_at ", NULL, FORM_PLAIN},
    {" status ", NULL, FORM_STATUS},
    {" language ", NULL, FORM_LANGUAGE},
    {" source_code stdin expected_output ", "input", FORM_TEXT},
    {" cpu_time_limit cpu_extra_time wall_time_limit ", "input", FORM_DECIMAL},
    {" memory_limit stack_limit max_processes_and_or_threads max_file_size number_of_runs"
     " enable_per_process_and_thread_time_limit enable_per_process_and_thread_memory_limit"
     " redirect_stderr_to_stdout enable_network compiler_options command_line_arguments"
     " callback_url additional_files ",
     "input", FORM_PLAIN},
    {" stdout stderr compile_output message ", "output", FORM_TEXT},
    {" time wall_time ", "output", FORM_DECIMAL},
    {" memory exit_code exit_signal ", "output", FORM_PLAIN},
    {0},
};

/* Judge0's rule: space and NUL do not count at the end of a line or of the text. */
static GString *trimmed(GBytes *bytes) {
    Span text = bytes_span(bytes);
    GString *kept = g_string_sized_new(text.size);
    size_t line = 0;
    for (size_t i = 0; i <= text.size; i++) {
        size_t from = i == text.size ? 0 : line;
        while ((i == text.size || text.data[i] == '\n') && kept->len > from &&
               strchr(" \t\n\v\f\r", kept->str[kept->len - 1]))
            g_string_truncate(kept, kept->len - 1);
        if (i < text.size && g_string_append_c(kept, text.data[i]) && text.data[i] == '\n')
            line = kept->len;
    }
    return kept;
}

static bool is_expected(const json_t *input, GBytes *printed) {
    g_autoptr(GBytes) expected = base64_from_json(json_at(input, "expected_output"));
    g_autoptr(GString) wanted = expected ? trimmed(expected) : NULL;
    g_autoptr(GString) got = expected ? trimmed(printed) : NULL;
    return !expected || g_string_equal(wanted, got);
}

static void set_bytes(json_t *output, const char *name, GBytes *bytes) {
    if (bytes_span(bytes).size)
        json_object_set_new(output, name, base64_to_json(bytes));
}

static void set_text(json_t *output, const char *name, const char *text) {
    g_autoptr(GBytes) bytes = text ? bytes_from_text(text) : NULL;
    set_bytes(output, name, bytes);
}

typedef struct {
    Judge0Status status;
    int exit_code, signal;
    const char *message; /* it may have %d for the signal, or else the exit code */
} Finding;

static Finding finding_of(const json_t *input, const RunOutcome *run) {
    static const Judge0Status by_signal[NSIG] = {[SIGSEGV] = JUDGE0_SIGSEGV,
                                                 [SIGXFSZ] = JUDGE0_SIGXFSZ,
                                                 [SIGFPE] = JUDGE0_SIGFPE,
                                                 [SIGABRT] = JUDGE0_SIGABRT};
    if (run->verdict == VERDICT_ACCEPTED)
        return (Finding){is_expected(input, run->out) ? JUDGE0_ACCEPTED : JUDGE0_WRONG_ANSWER};
    if (run->verdict == VERDICT_TIME_LIMIT_EXCEEDED)
        return (Finding){JUDGE0_TIME_LIMIT, .message = run->message && strstr(run->message, "wall")
                                                           ? "Time limit exceeded (wall clock)"
                                                           : "Time limit exceeded"};
    int code =
        run->verdict == VERDICT_MEMORY_LIMIT_EXCEEDED ? JUDGE0_OUT_OF_MEMORY : run->exit_code;
    int signal = run->verdict == VERDICT_OUTPUT_LIMIT_EXCEEDED ? SIGXFSZ : run->signal;
    if (code == JUDGE0_OUT_OF_MEMORY || (code > 0 && !signal))
        return (Finding){JUDGE0_NZEC, code, .message = "Exited with error status %d"};
    signal = signal > 0 && signal < NSIG ? signal : SIGKILL;
    return (Finding){by_signal[signal] ? by_signal[signal] : JUDGE0_OTHER_SIGNAL, 0, signal,
                     "Caught fatal signal %d"};
}

/* Time and memory are the means up to the first run that fails, which gives the rest. */
static Judge0Status add_runs(json_t *output, const json_t *input, const GPtrArray *runs) {
    Finding finding = {JUDGE0_ACCEPTED};
    const RunOutcome *run = NULL;
    int64_t count = 0, cpu_us = 0, wall_us = 0, memory_kb = 0;
    while (count < runs->len && finding.status == JUDGE0_ACCEPTED) {
        run = runs->pdata[count++];
        finding = finding_of(input, run);
        cpu_us += run->cpu_us;
        wall_us += run->wall_us;
        memory_kb += run->memory_kb;
    }
    if (!run)
        return JUDGE0_INTERNAL_ERROR;
    g_autofree char *message =
        finding.message ? g_strdup_printf(finding.message, finding.signal + finding.exit_code)
                        : NULL;
    set_text(output, "message", message);
    set_bytes(output, "stdout", run->out);
    set_bytes(output, "stderr", run->err);
    json_object_update_new(
        output,
        json_pack("{sf sf sI si so}", "time", (double)cpu_us / (double)count / 1e6, "wall_time",
                  (double)wall_us / (double)count / 1e6, "memory", (json_int_t)(memory_kb / count),
                  "exit_code", finding.exit_code, "exit_signal",
                  finding.signal ? json_integer(finding.signal) : json_null()));
    return finding.status;
}

json_t *judge0_output(const json_t *input, Outcome *outcome) {
    program_settle(judge0_language_of_id(json_integer_at(input, "language_id")), outcome);
    json_t *output = json_object();
    set_text(output, "compile_output", outcome->compile_output);
    if (verdict_is_fault(outcome->verdict))
        set_text(output, "message", outcome->message);
    Judge0Status status = outcome->verdict == VERDICT_COMPILE_ERROR
                              ? JUDGE0_COMPILATION_ERROR
                              : add_runs(output, input, outcome->runs);
    json_object_set_new(output, "status_id", json_integer(status));
    return output;
}

static const FieldGroup *group_of(const char *name) {
    g_autofree char *spaced = g_strconcat(" ", name, " ", NULL);
    for (const FieldGroup *group = field_groups; group->names && !strchr(name, ' '); group++)
        if (strstr(group->names, spaced))
            return group;
    return NULL;
}

static GStrv all_fields(void) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (const FieldGroup *group = field_groups; group->names; group++)
        g_string_append(names, group->names + 1);
    return g_strsplit(g_strchomp(names->str), " ", -1);
}

View judge0_view(const json_t *parameters, GError **error) {
    const char *asked = json_text_or_empty(parameters, "fields");
    View view = {g_strsplit(*asked ? asked : USUAL_FIELDS, ",", -1),
                 json_text_is(parameters, "base64_encoded", "true")};
    g_autoptr(GString) unknown = g_string_new(NULL);
    for (char **name = view.fields; *name; name++)
        if (!group_of(*name) && !g_str_equal(*name, "*"))
            g_string_append_printf(unknown, ", %s", *name);
    if (unknown->len)
        fail(error, ERROR_INPUT, "invalid fields: [%s]", unknown->str + strlen(", "));
    /* Each once, however often it was named. */
    g_auto(GStrv) named = view.fields, all = all_fields();
    g_autoptr(GStrvBuilder) chosen = g_strv_builder_new();
    for (char **name = all; *name; name++)
        if (g_strv_contains((const char **)named, *name) ||
            g_strv_contains((const char **)named, "*"))
            g_strv_builder_add(chosen, *name);
    view.fields = g_strv_builder_end(chosen);
    return view;
}

void view_clear(View *view) {
    g_strfreev(view->fields);
}

bool view_shows_input(const View *view) {
    for (char **name = view->fields; *name; name++)
        if (g_strcmp0(group_of(*name)->part, "input") == 0)
            return true;
    return false;
}

/* With three decimals at most, and one at least. */
static json_t *decimal_of(const json_t *number) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    size_t length = strlen(g_ascii_formatd(text, sizeof text, "%.3f", json_number_value(number)));
    while (text[length - 1] == '0' && text[length - 2] != '.')
        length--;
    return json_stringn(text, length);
}

static json_t *show_field(const json_t *row, const char *name, bool encoded) {
    const FieldGroup *group = group_of(name);
    json_t *value = json_at(group->part ? json_at(row, group->part) : row, name);
    if (group->form == FORM_STATUS)
        return judge0_status(json_integer_at(row, "status_id"));
    if (group->form == FORM_LANGUAGE)
        return judge0_language(json_integer_at(row, "language_id"));
    if (!value)
        return json_null();
    if (group->form == FORM_DECIMAL)
        return decimal_of(value);
    g_autoptr(GBytes) text = group->form == FORM_TEXT && !encoded ? base64_from_json(value) : NULL;
    return text ? json_stringn(bytes_span(text).data, bytes_span(text).size) : json_incref(value);
}

json_t *judge0_show(const json_t *row, const View *view) {
    json_auto_t *shown = json_object();
    for (char **name = view->fields; *name; name++)
        if (json_object_set_new(shown, *name, show_field(row, *name, view->encoded)) != 0)
            return NULL;
    return json_incref(shown);
}
