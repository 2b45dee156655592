#include "cli/result_text.h"

#include <string.h>

#include "base/list.h"

enum {
    MOST_LINES = 24,
    MOST_COLUMNS = 400,
    MOST_FAILURES = 10,
};

Colour verdict_colour(Verdict verdict) {
    if (verdict == VERDICT_ACCEPTED)
        return COLOUR_GOOD;
    return verdict_is_fault(verdict) ? COLOUR_WARNING : COLOUR_BAD;
}

void print_block(const char *text, int indent) {
    g_autofree char *safe = terminal_safe(text);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(safe), "\n", -1);
    unsigned count = g_strv_length(lines);
    for (unsigned i = 0; i < count; i++) {
        if (count > MOST_LINES + 1 && i == MOST_LINES / 2) {
            printf("%*s[%u lines left out]\n", indent, "", count - MOST_LINES);
            i += count - MOST_LINES;
        }
        long columns = g_utf8_strlen(lines[i], -1);
        g_autofree char *shown = g_utf8_substring(lines[i], 0, MIN(columns, MOST_COLUMNS));
        printf("%*s%s%s\n", *shown ? indent : 0, "", shown, columns > MOST_COLUMNS ? "..." : "");
    }
}

static void print_heading(const char *heading, const char *text, int indent) {
    if (!text[strspn(text, " \t\r\n")])
        return;
    printf("%*s%s%s:%s\n", indent, "", terminal_colour(stdout, COLOUR_DIM), heading,
           terminal_colour(stdout, COLOUR_NONE));
    print_block(text, indent + 2);
}

static void print_failure(const TestResult *test, bool repeats, int indent) {
    g_autofree char *name = g_strdelimit(terminal_safe(test->name), "\n", ' ');
    printf("%*s%s%s%s  %s%s%s\n", indent, "", terminal_colour(stdout, COLOUR_BAD),
           verdict_name(test->verdict), terminal_colour(stdout, COLOUR_NONE), name,
           test->hidden && !strstr(name, "hidden") ? " (hidden)" : "", repeats ? ": the same" : "");
    if (!repeats)
        print_block(test->message, indent + 2);
}

/* Returns whether one of the messages already said `summary`. */
static bool print_failures(const Result *result, const char *summary, int indent) {
    const char *previous = "";
    bool said = false;
    unsigned failures = 0;
    FOR_EACH (TestResult, test, result->tests) {
        if (test->verdict == VERDICT_ACCEPTED || ++failures > MOST_FAILURES)
            continue;
        print_failure(test, *previous && g_str_equal(previous, test->message), indent);
        said = said || (*test->message && strstr(summary, test->message));
        previous = test->message;
    }
    if (failures > MOST_FAILURES)
        printf("%*sand %u more; --json lists them all\n", indent, "", failures - MOST_FAILURES);
    return said;
}

void print_reasons(const Result *result, int indent) {
    if (result->verdict == VERDICT_ACCEPTED)
        return;
    if (result->tampered)
        print_block("The solution interfered with its tests.", indent);
    if (result->verdict == VERDICT_COMPILE_ERROR && *result->compile_output) {
        print_block(result->compile_output, indent);
        return;
    }
    if (!print_failures(result, result->message, indent))
        print_block(result->message, indent);
    print_heading("stdout", result->out, indent);
    print_heading("stderr", result->err, indent);
}

void print_record(json_t *json) {
    json_dumpf(json, stdout, RESULT_JSON_FLAGS);
    putchar('\n');
    fflush(stdout);
    json_decref(json);
}
