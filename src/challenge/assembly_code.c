/* Joins code that stands by itself to the context that a prefix gives: its imports, its helpers and
 * its class. The code's own definitions win. */
#include <string.h>

#include "base/list.h"
#include "base/pattern.h"
#include "challenge/assembly.h"
#include "challenge/source.h"

typedef struct {
    const Variant *variant;
    const Language *language;
    GString *top;     /* what must come before any other statement */
    GString *context; /* the prefix before its entry point */
    GString *code;
} Merge;

static char *mask_of(const Merge *merge, const GString *text) {
    return source_mask(merge->language, (Span){text->str, text->len});
}

/* Replaces each match that lies outside comments and literals. What was there goes to `taken`, a
 * line each, unless that is NULL. */
static void rewrite_matches(const Merge *merge, GString *text, const GRegex *regex,
                            const char *replacement, GString *taken) {
    g_autofree char *mask = mask_of(merge, text);
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GString) rewritten = g_string_new(NULL);
    int copied = 0, start, end;
    for (g_regex_match(regex, mask, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_match_info_fetch_pos(match, 0, &start, &end);
        g_string_append_len(rewritten, text->str + copied, start - copied);
        g_string_append(rewritten, replacement);
        if (taken)
            g_string_append_printf(taken, "%.*s\n", end - start, text->str + start);
        copied = end;
    }
    g_string_append(rewritten, text->str + copied);
    g_string_assign(text, rewritten->str);
}

static void rewrite(const Merge *merge, GString *text, const char *pattern, const char *replacement,
                    GString *taken) {
    rewrite_matches(merge, text, pattern_compiled(pattern), replacement, taken);
}

/* Removes the statements of `text` that define a name which `other` defines too. With `only`, just
 * those that contain it. */
static void drop_repeated(const Merge *merge, GString *text, const char *other, const char *only) {
    g_autofree char *mask = mask_of(merge, text);
    g_autoptr(GPtrArray) own = source_definitions(merge->language, mask);
    g_autoptr(GPtrArray) others = source_definitions(merge->language, other);
    int top_depth = language_is(merge->language, "java");
    for (unsigned i = own->len; i-- > 0;) {
        const Definition *definition = own->pdata[i];
        const Definition *rival = definitions_find(others, definition->name);
        if (!rival || rival->depth > top_depth || definition->depth > top_depth)
            continue;
        size_t size = source_statement_end(mask, definition->start) - definition->start;
        size = MIN(size, text->len - definition->start);
        if (!only || g_strstr_len(mask + definition->start, (gssize)size, only))
            g_string_erase(text, (gssize)definition->start, (gssize)size);
    }
}

static void drop_redefined_helpers(Merge *merge) {
    g_autofree char *mask = mask_of(merge, merge->code);
    drop_repeated(merge, merge->context, mask, NULL);
}

/* A body, or a Java method, may or may not close the braces that its prefix opened. */
static void balance_braces(Merge *merge) {
    g_autofree char *mask = mask_of(merge, merge->code);
    int depth = source_depth(mask, merge->code->len);
    for (char *brace; depth < 0 && (brace = strrchr(mask, '}')); depth++) {
        merge->code->str[brace - mask] = ' ';
        *brace = '\0';
    }
    for (; depth > 0; depth--)
        g_string_append(merge->code, "\n}");
}

static bool has_script(const Variant *variant) {
    FOR_EACH (Test, test, variant->tests)
        if (test->script)
            return true;
    return false;
}

static void merge_python(Merge *merge) {
    rewrite(merge, merge->code, "^from +__future__ +import +(?:\\([^)]*\\)|.*)", "", merge->top);
}

static void merge_javascript(Merge *merge) {
    drop_redefined_helpers(merge);
    if (!has_script(merge->variant))
        return;
    g_autofree char *scripts = assembly_script_mask(merge->variant);
    drop_repeated(merge, merge->code, scripts, "require(");
    rewrite(merge, merge->code, "^export +(?:default +)?(?=async|function|const|let|class)", "",
            NULL);
    rewrite(merge, merge->code, "^export +(?:\\{[^}]*\\}|default +\\w+);?", "", NULL);
}

static void merge_c(Merge *merge) {
    drop_redefined_helpers(merge);
    if (has_script(merge->variant))
        rewrite(merge, merge->code, "\\b(?:int|signed|void)\\s+main(?=\\s*\\()",
                "static int unused_main", NULL);
}

/* The name of the last class at the top level that opens before `limit`, or NULL. Sets `body` to
 * the offset after its brace. */
static char *enclosing_class(const char *mask, size_t limit, size_t *body) {
    const GRegex *regex = pattern_compiled("\\bclass\\s+(\\w+)[^{;]*\\{");
    g_autoptr(GMatchInfo) match = NULL;
    char *name = NULL;
    int counted = 0, depth = 0, start, end;
    for (g_regex_match_full(regex, mask, (gssize)limit, 0, 0, &match, NULL);
         g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_match_info_fetch_pos(match, 0, &start, &end);
        depth += source_depth(mask + counted, (size_t)(start - counted));
        counted = start;
        if (depth == 0) {
            g_free(name);
            name = g_match_info_fetch(match, 1);
            *body = (size_t)end;
        }
    }
    return name;
}

/* The code has a class of its own: it takes the name that the tests use, and the helpers. */
static void adopt_class(Merge *merge, const char *mask, size_t method) {
    g_autofree char *context_mask = mask_of(merge, merge->context);
    size_t helpers = 0, body = 0;
    g_autofree char *wanted = enclosing_class(context_mask, merge->context->len, &helpers);
    g_autofree char *given = enclosing_class(mask, method, &body);
    if (wanted && given) {
        g_string_insert(merge->code, (gssize)body, merge->context->str + helpers);
        g_autofree char *pattern = g_strdup_printf("\\b%s\\b", given);
        g_autoptr(GRegex) name = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
        if (name && !source_mention(mask, wanted))
            rewrite_matches(merge, merge->code, name, wanted, NULL);
    }
    g_string_truncate(merge->context, 0);
}

static void merge_java(Merge *merge) {
    static const char import[] = "^[ \\t]*import\\s[^;\\n]*;";
    rewrite(merge, merge->code, "^[ \\t]*package\\s[^;\\n]*;", "", NULL);
    rewrite(merge, merge->context, "^[ \\t]*package\\s[^;\\n]*;", "", merge->top);
    rewrite(merge, merge->context, import, "", merge->top);
    rewrite(merge, merge->code, import, "", merge->top);
    drop_redefined_helpers(merge);
    g_autofree char *mask = mask_of(merge, merge->code);
    g_autoptr(GPtrArray) definitions = source_definitions(merge->language, mask);
    const Definition *entry = definitions_find(definitions, merge->variant->entry_point);
    if (entry ? entry->depth > 0 : source_matches(mask, "^(?:\\w+ +)*class\\b"))
        adopt_class(merge, mask, entry ? entry->start : merge->code->len);
}

/* Adds each import once. With `user`, only those that it mentions, as Go demands. */
static void add_go_imports(Merge *merge, const char *declarations, const char *user) {
    const GRegex *regex = pattern_compiled(
        "(?:\\b(?!import\\b)\\w+[ \\t]+|\\.[ \\t]+)?\"(?:[^\"\\n]*/)?([^\"\\n]+)\"");
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, declarations, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *import = g_match_info_fetch(match, 0);
        g_autofree char *package = g_match_info_fetch(match, 1);
        g_autofree char *use = g_strconcat(package, ".", NULL);
        g_autofree char *line = g_strdup_printf("import %s\n", import);
        g_autofree char *same_name = g_strdup_printf("/%s\"\n", package);
        bool needless = user && (!source_mention(user, use) || strstr(merge->top->str, same_name));
        if (!needless && !strstr(merge->top->str, line))
            g_string_append(merge->top, line);
    }
}

static void merge_go(Merge *merge) {
    static const char package[] = "^[ \\t]*package +\\w+";
    static const char import[] = "^[ \\t]*import\\b\\s*(?:\\([^)]*\\)|.*)";
    g_autoptr(GString) own = g_string_new(NULL), granted = g_string_new(NULL);
    rewrite(merge, merge->context, package, "", merge->top);
    rewrite(merge, merge->code, package, "", merge->top->len ? NULL : merge->top);
    rewrite(merge, merge->context, import, "", granted);
    rewrite(merge, merge->code, import, "", own);
    drop_redefined_helpers(merge);
    if (has_script(merge->variant))
        rewrite(merge, merge->code, "^func +main\\b", "func unusedMain", NULL);
    g_autofree char *context = mask_of(merge, merge->context), *code = mask_of(merge, merge->code);
    g_autofree char *scripts = assembly_script_mask(merge->variant);
    g_autofree char *user = g_strjoin("\n", context, code, scripts, NULL);
    add_go_imports(merge, own->str, NULL);
    add_go_imports(merge, granted->str, user);
}

static const struct {
    const char *language;
    void (*merge)(Merge *merge);
} mergers[] = {
    {"python", merge_python}, {"javascript", merge_javascript},
    {"java", merge_java},     {"typescript", merge_javascript},
    {"go", merge_go},         {NULL, merge_c},
};

static size_t indent_of(const char *line) {
    return strspn(line, " \t");
}

/* False for a line that is blank, a comment or inside a literal. */
static bool starts_with_code(const char *line, const char *mask) {
    size_t indent = indent_of(mask);
    return indent == indent_of(line) && mask[indent] && !g_ascii_isspace(mask[indent]);
}

/* The indentation of a Python block. Chat clients trim replies, which takes it from the first line
 * alone; the second line then lies deeper than it could otherwise. */
static size_t block_indent(char **lines, char **masks) {
    const char *first = NULL;
    size_t second = 0, least = SIZE_MAX;
    for (; *lines; lines++, masks++) {
        if (!starts_with_code(*lines, *masks))
            continue;
        if (first) {
            second = least == SIZE_MAX ? indent_of(*lines) : second;
            least = MIN(least, indent_of(*lines));
        } else {
            first = *masks;
        }
    }
    if (!first || indent_of(first) > 0 || least == SIZE_MAX)
        return first ? indent_of(first) : 0;
    return !source_matches(first, "[:(\\[{,\\\\]\\s*$") || second > least ? least : 0;
}

/* Moves a Python block to `indent`. Later lines that lie further left, as helpers do, stay. */
static char *reindent(const Language *language, const char *code, const char *indent) {
    g_autofree char *mask = source_mask_text(language, code);
    g_auto(GStrv) lines = g_strsplit(code, "\n", -1), masks = g_strsplit(mask, "\n", -1);
    size_t from = block_indent(lines, masks);
    GString *moved = g_string_new(NULL);
    bool first = true;
    for (size_t i = 0; lines[i]; i++) {
        bool is_code = starts_with_code(lines[i], masks[i]);
        bool moves = is_code && (first || indent_of(lines[i]) >= from);
        g_string_append_printf(moved, "%s%s\n", moves ? indent : "",
                               lines[i] + (moves ? MIN(from, indent_of(lines[i])) : 0));
        first = first && !is_code;
    }
    return g_string_free(moved, FALSE);
}

/* The indentation of the block that a Python prefix leaves open. */
static char *open_indent(const char *prefix) {
    g_autofree char *trimmed = g_strchomp(g_strdup(prefix));
    const char *body = strstr(trimmed, ":\n");
    if (!body)
        return g_strdup("    ");
    body += 1 + strspn(body + 1, "\n");
    return g_strndup(body, indent_of(body));
}

static const Definition *find_entry_point(const Variant *variant, const char *code,
                                          GPtrArray **definitions) {
    g_autofree char *mask = source_mask_text(variant->language, code);
    *definitions = source_definitions(variant->language, mask);
    return definitions_find(*definitions, variant->entry_point);
}

static bool defines_entry_point(const Variant *variant, const char *code) {
    g_autoptr(GPtrArray) definitions = NULL;
    return find_entry_point(variant, code, &definitions) != NULL;
}

/* Declarations at the margin, with no `return` beside them, are a program whose function has the
 * wrong name. */
static bool looks_like_body(const Language *language, const char *code) {
    g_autofree char *mask = source_mask_text(language, code);
    return source_matches(mask, "\\A(?:[ \\t\\r]*\\n)*[ \\t]+\\S|^return\\b") ||
           !source_matches(mask, "^(?:def|class|func|function|public|package)\\b");
}

/* `signature` is the prefix from its entry point on. */
static char *whole_function(const Variant *variant, const char *signature, const char *code) {
    bool python = language_is(variant->language, "python");
    if (defines_entry_point(variant, code))
        return g_strdup(code);
    g_autofree char *at_margin = python ? reindent(variant->language, code, "") : NULL;
    if (python && defines_entry_point(variant, at_margin))
        return g_steal_pointer(&at_margin);
    if (!*signature || !looks_like_body(variant->language, code))
        return g_strdup(code);
    g_autofree char *indent = open_indent(signature);
    g_autofree char *body = python ? reindent(variant->language, code, indent) : g_strdup(code);
    return g_strconcat(signature, g_str_has_suffix(signature, "\n") ? "" : "\n", body, NULL);
}

GBytes *assemble_code(const Variant *variant, const char *code) {
    const char *opening = assembly_opening(variant);
    g_autoptr(GPtrArray) definitions = NULL;
    const Definition *entry = find_entry_point(variant, opening, &definitions);
    size_t context_size = entry ? entry->start : strlen(opening);
    g_autofree char *function = whole_function(variant, opening + context_size, code);
    g_autofree char *all = g_strdup_printf("%.*s%s", (int)context_size, opening, function);

    g_autoptr(GString) context = assembly_head(variant, (Span){all, strlen(all)});
    g_string_append_len(context, opening, (gssize)context_size);
    g_autoptr(GString) own = g_string_new(function);
    Merge merge = {variant, variant->language, g_string_new(NULL), context, own};
    size_t row = 0;
    while (mergers[row].language && !language_is(variant->language, mergers[row].language))
        row++;
    mergers[row].merge(&merge);
    g_string_prepend(own, context->str);
    bool stands_alone = g_str_equal(function, code) && !language_is(variant->language, "java");
    if (!stands_alone && !language_is(variant->language, "python"))
        balance_braces(&merge);
    g_string_append_printf(merge.top, "%s\n", own->str);
    return g_string_free_to_bytes(merge.top);
}
