#include "base/error.h"
#include "base/list.h"
#include "challenge/suite.h"
#include "cli/command.h"
#include "cli/result_text.h"
#include "grading/audit.h"

static char **patterns;
static gboolean as_json, verbose;

static const GOptionEntry options[] = {
    {"task", 0, 0, G_OPTION_ARG_STRING_ARRAY, &patterns,
     "Only the challenges whose ids match, with * and ?; may be repeated", "PATTERN"},
    {"verbose", 'v', 0, G_OPTION_ARG_NONE, &verbose, "List every answer and its verdict"},
    {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print a line of JSON for each challenge"},
    {0},
};

typedef struct {
    unsigned sound, unsound, skipped;
    bool incomplete;
} Tally;

G_GNUC_PRINTF(2, 3) static void print_line(int indent, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    print_block(line, indent);
}

static void print_status(Colour colour, const char *status) {
    printf("%s%-8s%s", terminal_colour(stdout, colour), status,
           terminal_colour(stdout, COLOUR_NONE));
}

static void print_audit(const Audit *audit) {
    bool sound = audit->problems->len == 0;
    unsigned expected = 0;
    FOR_EACH (AuditedAnswer, audited, audit->answers)
        expected += audited->as_expected;
    print_status(sound ? COLOUR_GOOD : COLOUR_BAD, sound ? "ok" : "FAILED");
    print_line(0, "%s  (%u of %u answers as expected)", audit->challenge->id, expected,
               audit->answers->len);
    FOR_EACH (char, problem, audit->problems)
        print_block(problem, 2);
    FOR_EACH (AuditedAnswer, audited, audit->answers) {
        Verdict verdict = audited->result->verdict;
        bool explain =
            !audited->as_expected && verdict != VERDICT_ACCEPTED && !verdict_is_fault(verdict);
        if (verbose || explain)
            print_line(2, "%s: %s", audited->answer->path, verdict_name(verdict));
        if (explain)
            print_reasons(audited->result, 4);
    }
    FOR_EACH (Skipped, skipped, audit->challenge->skipped_answers)
        print_line(2, "skipped %s: %s", skipped->name, skipped->reason);
    fflush(stdout);
}

static void on_audit(const Audit *audit, void *data) {
    Tally *tally = data;
    tally->sound += audit->problems->len == 0;
    tally->unsound += audit->problems->len > 0;
    tally->incomplete |= audit->incomplete;
    if (as_json)
        print_record(audit_to_json(audit));
    else
        print_audit(audit);
}

static bool is_chosen(const char *id) {
    for (char **pattern = patterns; pattern && *pattern; pattern++)
        if (g_pattern_match_simple(*pattern, id))
            return true;
    return !patterns;
}

/* With --json they go to stderr, so that every line of output is a challenge that was checked. */
static void report_skipped(const Suite *suite, Tally *tally) {
    FOR_EACH (Skipped, skipped, suite->skipped) {
        if (!is_chosen(skipped->name))
            continue;
        tally->skipped++;
        g_autofree char *line = g_strdup_printf("%s: %s", skipped->name, skipped->reason);
        g_autofree char *safe = terminal_safe(line);
        if (!as_json)
            print_status(COLOUR_WARNING, "skipped");
        fprintf(as_json ? stderr : stdout, "%s%s\n", as_json ? "skipped " : "", safe);
    }
}

static bool load(char **sources, GPtrArray *suites, GPtrArray *challenges, GError **error) {
    for (char **source = sources; *source; source++) {
        Suite *suite = suite_load(*source, error);
        if (!suite)
            return false;
        g_ptr_array_add(suites, suite);
        FOR_EACH (Challenge, challenge, suite->challenges)
            if (is_chosen(challenge->id))
                g_ptr_array_add(challenges, challenge);
    }
    return challenges->len > 0 || fail(error, ERROR_INPUT, "no challenge matches --task");
}

static Dispatcher *start_dispatcher(const GPtrArray *suites, GError **error) {
    g_autoptr(GPtrArray) hidden = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    FOR_EACH (Suite, suite, suites)
        g_ptr_array_add(hidden, suite->path);
    return dispatcher_start((const char *const *)hidden->pdata, error);
}

static int run(char **operands, GError **error) {
    if (!*operands)
        return fail(error, ERROR_INPUT, "usage: assay check PATH...");
    g_autoptr(GPtrArray) suites = g_ptr_array_new_with_free_func((GDestroyNotify)suite_free);
    g_autoptr(GPtrArray) challenges = g_ptr_array_new();
    if (!load(operands, suites, challenges, error))
        return ERROR_INPUT;
    g_autoptr(Dispatcher) dispatcher = start_dispatcher(suites, error);
    if (!dispatcher)
        return ERROR_UNAVAILABLE;
    Tally tally = {0};
    audit_challenges(challenges, dispatcher, on_audit, &tally);
    FOR_EACH (Suite, suite, suites)
        report_skipped(suite, &tally);
    if (!as_json)
        printf("\n%u sound, %u with problems, %u skipped\n", tally.sound, tally.unsound,
               tally.skipped);
    return tally.incomplete ? ERROR_UNAVAILABLE : tally.unsound ? EXIT_FAILED : EXIT_PASSED;
}

const CliCommand check_command = {
    "check",           "PATH...", "Prove that a challenge's or a suite's tests are sound",
    SETTINGS_RUN_CODE, options,   run,
};
