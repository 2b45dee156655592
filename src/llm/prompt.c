#include "llm/prompt.h"

#include <string.h>

#include "base/error.h"
#include "base/list.h"
#include "llm/extract/text.h"
#include "llm/fence.h"

#define ANSWER_FORMAT "Reply with the complete code in one fenced code block."

enum {
    MOST_TEMPLATE_BYTES = 1 << 20,
    MOST_EXAMPLES = 3,
    MOST_EXAMPLE_BYTES = 2000,
    MOST_SHOWN_FILE_BYTES = 16000,
    MOST_FAILURES = 10,
    MOST_FEEDBACK_BYTES = 3000,
};

typedef struct {
    const Challenge *challenge;
    const Variant *variant;
} Subject;

static const char placeholder[] = "\\{\\{\\s*([A-Za-z_]+)\\s*\\}\\}";

static void add_task_id(GString *text, const Subject *subject) {
    g_string_append(text, subject->challenge->id);
}

static void add_language(GString *text, const Subject *subject) {
    g_string_append(text, subject->variant->language->title);
}

static void add_statement(GString *text, const Subject *subject) {
    g_autofree char *statement = g_strchomp(g_strdup(subject->challenge->statement));
    g_string_append(text, statement);
}

static void add_entry_point(GString *text, const Subject *subject) {
    g_string_append(text, subject->variant->entry_point ? subject->variant->entry_point : "");
}

static void add_file_name(GString *text, const Subject *subject) {
    g_string_append(text, subject->variant->entry_name);
}

static void add_code(GString *text, const Subject *subject) {
    const Variant *variant = subject->variant;
    const File *starter = variant->starter->len > 0 ? variant->starter->pdata[0] : NULL;
    g_autofree char *code = variant->prefix ? g_strdup(variant->prefix)
                                            : bytes_to_text(starter ? starter->content : NULL);
    g_string_append(text, code);
}

static void add_examples(GString *text, const Subject *subject) {
    int shown = 0;
    FOR_EACH (Test, test, subject->challenge->cases) {
        Span input = bytes_span(test->input), output = bytes_span(test->expected);
        if (!test_is_visible(test) || input.size + output.size > MOST_EXAMPLE_BYTES ||
            shown++ >= MOST_EXAMPLES)
            continue;
        fence_append(g_string_append(text, "Example input:\n"), "", input);
        fence_append(g_string_append(text, "Its output:\n"), "", output);
        g_string_append_c(text, '\n');
    }
}

/* With no starter, only the tests say what the code is to be called. */
static void add_visible_tests(GString *text, const Variant *variant) {
    FOR_EACH (Test, test, variant->tests)
        FOR_EACH (File, file, test->visibility == VISIBILITY_VISIBLE ? test->files : NULL) {
            if (g_bytes_get_size(file->content) > MOST_SHOWN_FILE_BYTES ||
                language_of_file(file->name) != variant->language)
                continue;
            g_string_append(text, "It must pass these tests, among others:\n\n");
            fence_append(text, variant->language->name, bytes_span(file->content));
            g_string_append_c(text, '\n');
        }
}

static void add_support(GString *text, const Variant *variant) {
    FOR_EACH (File, file, variant->support) {
        if (g_bytes_get_size(file->content) > MOST_SHOWN_FILE_BYTES ||
            language_of_file(file->name) != variant->language)
            continue;
        g_string_append_printf(text, "`%s` is provided; do not repeat it:\n", file->name);
        fence_append(text, variant->language->name, bytes_span(file->content));
        g_string_append_c(text, '\n');
    }
}

static void add_task(GString *text, const Subject *subject) {
    const Variant *variant = subject->variant;
    const Language *language = variant->language;
    add_statement(text, subject);
    g_string_append(text, *subject->challenge->statement ? "\n\n" : "");
    add_examples(text, subject);
    add_support(text, variant);
    if (variant->prefix) {
        g_string_append_printf(text, "Complete this %s code. Keep its names and signatures.\n\n",
                               language->title);
        fence_append(text, language->name, whole_text(variant->prefix));
        g_string_append_c(text, '\n');
        return;
    }
    g_string_append_printf(text, "Write the solution in %s, as the file `%s`.", language->title,
                           variant->entry_name);
    if (variant->starter->len > 0) {
        g_string_append(text, " Start from this, and keep its names and signatures.\n\n");
        fence_append_files(text, language, variant->starter);
        g_string_append_c(text, '\n');
    } else if (subject->challenge->kind == TEST_CASES) {
        g_string_append(text, " It reads standard input and writes standard output.\n\n");
    } else {
        add_visible_tests(g_string_append(text, "\n\n"), variant);
    }
}

static const struct Field {
    const char *name;
    void (*add)(GString *text, const Subject *subject);
} fields[] = {
    {"prompt", add_task},       {"statement", add_statement}, {"code", add_code},
    {"examples", add_examples}, {"language", add_language},   {"entry_point", add_entry_point},
    {"file", add_file_name},    {"task_id", add_task_id},
};

static const struct Field *find_field(const GMatchInfo *match) {
    g_autofree char *name = g_match_info_fetch(match, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        if (g_ascii_strcasecmp(fields[i].name, name) == 0)
            return &fields[i];
    return NULL;
}

static bool check_template(const char *path, const char *template, GError **error) {
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        g_string_append_printf(known, "%s{{%s}}", i ? ", " : "", fields[i].name);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern_compiled(placeholder), template, 0, &match))
        return fail(error, ERROR_INPUT, "%s has no placeholder for the task; there are %s", path,
                    known->str);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        if (find_field(match))
            continue;
        int start, end, line = 1;
        g_match_info_fetch_pos(match, 0, &start, &end);
        for (int i = 0; i < start; i++)
            line += template[i] == '\n';
        return fail(error, ERROR_INPUT, "%s:%d: there is no placeholder %.*s; there are %s", path,
                    line, end - start, template + start, known->str);
    }
    return true;
}

char *prompt_template_read(const char *path, GError **error) {
    g_autoptr(GBytes) raw = bytes_read_file(path, MOST_TEMPLATE_BYTES, error);
    if (!raw)
        return NULL;
    g_autoptr(GBytes) content = bytes_without_bom(raw);
    Span span = bytes_span(content);
    if (!g_utf8_validate_len(span.data, span.size, NULL)) {
        fail(error, ERROR_INPUT, "%s is not UTF-8 text", path);
        return NULL;
    }
    g_autoptr(GString) text = g_string_new_len(span.data, (gssize)span.size);
    g_string_replace(text, "\r\n", "\n", 0);
    return check_template(path, text->str, error) ? g_strchomp(g_strdup(text->str)) : NULL;
}

static gboolean fill(const GMatchInfo *match, GString *text, void *subject) {
    find_field(match)->add(text, subject);
    return false;
}

char *prompt_for_task(const char *template, const Challenge *challenge, const Variant *variant) {
    if (!template)
        template = variant->starter->len > 1 && !variant->prefix
                       ? "{{prompt}}Reply with each complete file in a fenced code block, under "
                         "its name."
                       : "{{prompt}}" ANSWER_FORMAT;
    return g_regex_replace_eval(pattern_compiled(placeholder), template, -1, 0, 0, fill,
                                &(Subject){challenge, variant}, NULL);
}

static void add_evidence(GString *text, const char *title, const char *evidence) {
    if (!*evidence)
        return;
    g_autoptr(GBytes) bytes = bytes_from_text(evidence);
    g_autofree char *excerpt = bytes_excerpt(bytes, MOST_FEEDBACK_BYTES);
    g_string_append_printf(text, "\n%s\n", title);
    fence_append(text, "", whole_text(excerpt));
}

static void add_failures(GString *text, const Result *visible) {
    g_string_append_printf(text, "That answer failed with %s.\n", verdict_name(visible->verdict));
    if (visible->verdict == VERDICT_COMPILE_ERROR)
        add_evidence(text, "The compiler said:",
                     *visible->compile_output ? visible->compile_output : visible->message);
    int shown = 0;
    FOR_EACH (TestResult, test, visible->tests) {
        if (test->hidden || test->verdict == VERDICT_ACCEPTED || shown++ >= MOST_FAILURES)
            continue;
        g_autofree char *title = g_strdup_printf("Test %s:", test->name);
        add_evidence(text, title, *test->message ? test->message : verdict_name(test->verdict));
    }
    add_evidence(text, "Standard error:", visible->err);
}

char *prompt_for_repair(const Result *visible) {
    GString *text = g_string_new(NULL);
    if (visible && visible->verdict != VERDICT_ACCEPTED)
        add_failures(text, visible);
    else
        g_string_append(text, "That answer failed on tests that you cannot see.\n");
    return g_string_free(g_string_append(text, "\nFix it. " ANSWER_FORMAT), false);
}

char *prompt_for_missing_code(void) {
    return g_strdup("That reply held no code. " ANSWER_FORMAT);
}
