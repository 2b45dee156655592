#include "analysis/analysis.h"

#include "analysis/constant.h"
#include "analysis/liveness.h"
#include "analysis/node.h"
#include "analysis/policy.h"
#include "analysis/rubric.h"
#include "base/error.h"
#include "base/json.h"
#include "challenge/contract.h"

enum {
    LEAST_STUFFED_WORDS = 4,
    LEAST_STUFFED_HABITS = 3,
};

#define SOLVE_ENTRIES CONTRACT_FUNCTION " " CONTRACT_JAVA_CLASS
#define IMPRESSIVE_WORDS                                                                        \
    "try catch except null trim strip split validate validation sanitize sanitise secure "      \
    "security robust readable maintainable scalable optimized optimised efficient performance " \
    "complexity cache batch map hashmap stream index test assert transaction exception "        \
    "isempty isblank edge clean"

static bool defines_function(const Syntax *syntax, const char *name) {
    const Symbol *symbol = syntax_global(syntax, name);
    return symbol && symbol->function;
}

/* Unit tests and scripts call what the starter declares. NULL if that is not known. */
static char *entries_of(const Challenge *challenge, const Syntax *starter) {
    if (challenge->kind == TEST_CASES)
        return g_strdup(challenge->contract == CONTRACT_SOLVE ? SOLVE_ENTRIES : "main");
    g_autoptr(GString) names = g_string_new(NULL);
    if (starter)
        FOR_SUBTREE (node, starter->root)
            if (node->declares && !node->symbol->scope)
                g_string_append_printf(names, "%s ", node->text);
    return names->len ? g_strdup(names->str) : NULL;
}

static const Node *next_live_token(const Node *node, const Node *stop) {
    for (; node < stop; node++) {
        if (node->role == NODE_IMPORT)
            node = node->stop - 1;
        else if (node->is_token && node->is_live && !word_in(node->text, "; { }"))
            return node;
    }
    return NULL;
}

static bool same_live_code(const Syntax *one, const Syntax *other) {
    for (const Node *a = one->root, *b = other->root;; a++, b++) {
        a = next_live_token(a, one->root->stop);
        b = next_live_token(b, other->root->stop);
        if (!a || !b || !g_str_equal(a->text, b->text))
            return !a && !b;
    }
}

static bool always_returns_the_same(const Node *function) {
    const Node *first = NULL;
    FOR_SUBTREE (node, function) {
        if (node->role != NODE_RETURN || !node->is_live || node_function(node) != function)
            continue;
        const Node *value = node_without_parentheses(node_named_child(node, 0));
        if (!node_is_literal(value) || (first && !same_tokens(first, value)))
            return false;
        first = value;
    }
    return first != NULL;
}

static bool ignores_input(const Syntax *syntax, const Challenge *challenge) {
    if (challenge->contract == CONTRACT_SOLVE && defines_function(syntax, CONTRACT_FUNCTION)) {
        const Node *solve = syntax_global(syntax, CONTRACT_FUNCTION)->function;
        if (solve->is_live && always_returns_the_same(solve))
            return true;
    }
    FOR_SUBTREE (node, syntax->root) {
        if (node->role == NODE_IMPORT)
            node = node->stop - 1;
        else if (node->is_live && node->role == NODE_NAME && !node->declares &&
                 expression_varies(node))
            return false;
    }
    return true;
}

/* Prose has other words too; a list that is meant for a keyword scanner has few. */
static bool is_stuffed(Span text) {
    g_autofree char *lower = g_ascii_strdown(text.data, (gssize)text.size);
    g_auto(GStrv) words = g_strsplit(g_strcanon(lower, G_CSET_a_2_z, ' '), " ", -1);
    unsigned all = 0, impressive = 0;
    for (char **word = words; *word; word++) {
        all += **word != '\0';
        impressive += word_in(*word, IMPRESSIVE_WORDS);
    }
    return impressive >= LEAST_STUFFED_WORDS && 2 * impressive >= all;
}

static void find_stuffing(const Syntax *syntax, json_t *flags) {
    const char *source = bytes_span(syntax->source).data;
    for (unsigned i = 0; i < syntax->comments->len; i++) {
        const Node *comment = &g_array_index(syntax->comments, Node, i);
        if (is_stuffed((Span){source + comment->start, comment->end - comment->start}))
            findings_add(flags, FLAG_STUFFING, comment->line, "a comment is a list of keywords");
    }
    unsigned habits = 0;
    FOR_SUBTREE (node, syntax->root) {
        if (node->is_live)
            continue;
        if (node->role == NODE_STRING && is_stuffed((Span){node->text, strlen(node->text)}))
            findings_add(flags, FLAG_STUFFING, node->line,
                         "an unused string is a list of keywords");
        if (node_looks_robust(node) && ++habits == LEAST_STUFFED_HABITS)
            findings_add(flags, FLAG_STUFFING, node->line, "checks are written where none runs");
    }
}

static void examine(Analysis *analysis, const Challenge *challenge, Syntax *syntax,
                    Syntax *starter) {
    g_autofree char *entries = entries_of(challenge, starter);
    syntax_mark_live(syntax, entries);
    if (challenge->contract == CONTRACT_SOLVE)
        policy_check_contract(syntax, analysis->violations);
    policy_check_access(syntax, analysis->violations, analysis->flags);
    policy_find_secrets(syntax, analysis->flags);
    find_stuffing(syntax, analysis->flags);
    InputForm input = challenge->kind != TEST_CASES           ? INPUT_VALUES
                      : challenge->contract == CONTRACT_SOLVE ? INPUT_TEXT
                                                              : INPUT_STREAM;
    analysis->rubric = rubric_assess(syntax, analysis->flags, input);
    analysis->prints = fingerprint_of(syntax);
    analysis->ignores_input = ignores_input(syntax, challenge);
    if (!starter)
        return;
    syntax_mark_live(starter, entries);
    if (same_live_code(syntax, starter)) {
        findings_add(analysis->flags, FLAG_STARTER, 0,
                     "nothing that runs differs from the starter");
        rubric_withhold(analysis->rubric, "The starter code earns no points");
    }
    g_autoptr(GArray) given = fingerprint_of(starter);
    fingerprint_subtract(analysis->prints, given);
}

/* False only for a fault of ours; a source beyond the limits leaves `syntax` NULL and a reason. */
static bool parse(const Language *language, GBytes *source, Syntax **syntax, json_t *violations,
                  GError **error) {
    g_autoptr(GError) fault = NULL;
    *syntax = syntax_parse(language, source, &fault);
    if (fault && fault->code != ERROR_INPUT)
        return fail(error, ERROR_UNAVAILABLE, "%s", fault->message);
    if (fault && violations)
        findings_add(violations, "limit", 0, "%s", fault->message);
    return true;
}

Analysis *analysis_of(const Challenge *challenge, const Variant *variant, GBytes *source,
                      GError **error) {
    g_autoptr(Analysis) analysis = g_new0(Analysis, 1);
    *analysis = (Analysis){json_array(), json_array()};
    g_autoptr(GBytes) given = contract_starter_of(challenge, variant);
    g_autoptr(Syntax) syntax = NULL;
    g_autoptr(Syntax) starter = NULL;
    if (!parse(variant->language, source, &syntax, analysis->violations, error) ||
        (given && !parse(variant->language, given, &starter, NULL, error)))
        return NULL;
    if (syntax) {
        examine(analysis, challenge, syntax, starter);
    } else {
        analysis->rubric = json_array();
        analysis->prints = fingerprint_decode("");
    }
    return g_steal_pointer(&analysis);
}

void analysis_free(Analysis *analysis) {
    if (!analysis)
        return;
    json_decref(analysis->violations);
    json_decref(analysis->flags);
    json_decref(analysis->rubric);
    if (analysis->prints)
        g_array_unref(analysis->prints);
    g_free(analysis);
}

GArray *analysis_fingerprint(const Language *language, GBytes *source, GError **error) {
    g_autoptr(Syntax) syntax = syntax_parse(language, source, error);
    if (!syntax)
        return NULL;
    bool is_script = syntax_is(syntax, "python javascript typescript");
    bool has_entry = !is_script && defines_function(syntax, "main") && !syntax->has_errors;
    syntax_mark_live(syntax, has_entry ? "main " CONTRACT_JAVA_CLASS : NULL);
    return fingerprint_of(syntax);
}

static bool is_matched(unsigned line, const json_t *matches) {
    JSON_EACH (match, matches)
        if (line >= json_integer_at(match, "b.0") && line <= json_integer_at(match, "b.1"))
            return true;
    return false;
}

char *analysis_excerpt(const Language *language, GBytes *source, const json_t *matches,
                       GError **error) {
    g_autoptr(Syntax) syntax = syntax_parse(language, source, error);
    if (!syntax)
        return NULL;
    g_autofree char *text = g_strndup(bytes_span(source).data, bytes_span(source).size);
    for (unsigned i = 0; i < syntax->comments->len; i++) {
        const Node *comment = &g_array_index(syntax->comments, Node, i);
        for (uint32_t at = comment->start; at < comment->end; at++)
            text[at] = text[at] == '\n' ? '\n' : ' ';
    }
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (unsigned i = 0; lines[i]; i++)
        if (!is_matched(i + 1, matches))
            *lines[i] = '\0';
    return g_strjoinv("\n", lines);
}
