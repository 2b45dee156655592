#include "challenge/source.h"

#include <string.h>

#include "base/list.h"
#include "base/pattern.h"

#define C_FUNCTION \
    "(?:^|(?<=[{};]))[^\\n=;(){}]*[\\w>\\]*&][ \\t*&]+(\\w+)\\s*\\([^;{}]*\\)[^;{}()]*\\{"
#define JS_DEFINITION                                                                      \
    "^(?|[ \\t]*(?:export +(?:default +)?)?(?:async +)?function\\b[ *]*([\\w$]+)"          \
    "|(?:export +)?(?:const|let|var|class) +([\\w$]+)"                                     \
    "|[ \\t]+(?:const|let|var) +([\\w$]+)[^=\\n]*= *(?:async\\b|function\\b|\\(.*\\).*=>)" \
    "|([\\w$]+) *= *(?:async\\b|function\\b|\\())"

typedef struct {
    const char *language;
    const char *line_comment;
    bool block_comments, triple_quotes, regex_literals;
    char long_quote;        /* its literals may span lines */
    const char *definition; /* a pattern whose one group is the name */
} Syntax;

static const Syntax syntaxes[] = {
    {"python", "#", .triple_quotes = true,
     .definition = "^(?|(?:(?:async +)?def|class) +(\\w+)|(\\w+) *(?::[^=\\n]+)?=(?!=))"},
    {"javascript", "//", true, .regex_literals = true, .long_quote = '`', JS_DEFINITION},
    {"typescript", "//", true, .regex_literals = true, .long_quote = '`', JS_DEFINITION},
    {"java", "//", true, .triple_quotes = true, .definition = C_FUNCTION},
    {"go", "//", true, .long_quote = '`', "^(?|[ \\t]*func +(\\w+)|(?:var|type) +(\\w+))"},
    {NULL, "//", true, .definition = C_FUNCTION},
};

bool language_is(const Language *language, const char *name) {
    return g_str_equal(language->name, name);
}

static const Syntax *syntax_of(const Language *language) {
    const Syntax *syntax = syntaxes;
    while (syntax->language && !language_is(language, syntax->language))
        syntax++;
    return syntax;
}

static char *blank(char *from, char *to) {
    for (; from < to; from++)
        if (*from != '\n')
            *from = ' ';
    return to;
}

static bool starts_with(const char *text, const char *prefix) {
    return *text == *prefix && strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Blanks the inside of the literal that opens at `at`, and returns what follows it. */
static char *mask_string(const Syntax *syntax, char *at) {
    bool triple = syntax->triple_quotes && at[1] == *at && at[2] == *at;
    bool spans_lines = triple || *at == syntax->long_quote;
    bool escapes = *at != '`' || syntax->regex_literals;
    size_t width = triple ? 3 : 1;
    char *end = at + width;
    while (*end && strncmp(end, at, width) != 0 && (spans_lines || *end != '\n'))
        end += escapes && *end == '\\' && end[1] ? 2 : 1;
    blank(at + width, end);
    return *end == *at ? end + width : end;
}

/* A slash after a value divides; anywhere else it opens a regular expression. */
static bool follows_value(const char *mask, const char *at) {
    while (at > mask && g_ascii_isspace(at[-1]))
        at--;
    if (at == mask || (at - mask >= 6 && starts_with(at - 6, "return")))
        return false;
    return g_ascii_isalnum(at[-1]) || strchr("_$)]\"'`", at[-1]);
}

static char *mask_regex(char *at) {
    bool in_class = false;
    char *end = at + 1;
    for (; *end && *end != '\n' && (in_class || *end != '/'); end++) {
        in_class = *end == '[' || (in_class && *end != ']');
        end += *end == '\\' && end[1];
    }
    return *end == '/' ? blank(at + 1, end) + 1 : at + 1;
}

static char *mask_token(const Syntax *syntax, const char *mask, char *at) {
    if (starts_with(at, syntax->line_comment))
        return blank(at, at + strcspn(at, "\n"));
    if (syntax->block_comments && starts_with(at, "/*")) {
        char *close = strstr(at + 2, "*/");
        return blank(at, close ? close + 2 : at + strlen(at));
    }
    bool separates_digits = *at == '\'' && at > mask && g_ascii_isdigit(at[-1]);
    if (*at == '"' || (*at == '\'' && !separates_digits) || *at == syntax->long_quote)
        return mask_string(syntax, at);
    if (*at == '/' && syntax->regex_literals && !follows_value(mask, at))
        return mask_regex(at);
    return at + 1;
}

char *source_mask(const Language *language, Span code) {
    const Syntax *syntax = syntax_of(language);
    char *mask = g_malloc0(code.size + 1);
    for (size_t i = 0; i < code.size; i++)
        mask[i] = (char)(code.data[i] ? code.data[i] : ' ');
    for (char *at = mask; *at;)
        at = mask_token(syntax, mask, at);
    return mask;
}

char *source_mask_text(const Language *language, const char *code) {
    return source_mask(language, (Span){code, strlen(code)});
}

bool source_matches(const char *mask, const char *pattern) {
    return pattern_matches((Span){mask, strlen(mask)}, pattern);
}

int source_depth(const char *mask, size_t size) {
    int depth = 0;
    for (size_t i = 0; i < size; i++)
        depth += (mask[i] == '{') - (mask[i] == '}');
    return depth;
}

static void definition_free(void *data) {
    Definition *definition = data;
    g_free(definition->name);
    g_free(definition);
}

GPtrArray *source_definitions(const Language *language, const char *mask) {
    GPtrArray *definitions = g_ptr_array_new_with_free_func(definition_free);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(pattern_compiled(syntax_of(language)->definition), mask, 0, &match);
    for (int last = 0, depth = 0, start; g_match_info_matches(match); last = start) {
        g_match_info_fetch_pos(match, 0, &start, NULL);
        depth += source_depth(mask + last, (size_t)(start - last));
        Definition *definition = g_new0(Definition, 1);
        *definition = (Definition){g_match_info_fetch(match, 1), (size_t)start, depth};
        g_ptr_array_add(definitions, definition);
        g_match_info_next(match, NULL);
    }
    return definitions;
}

const Definition *definitions_find(const GPtrArray *definitions, const char *name) {
    const Definition *found = NULL;
    FOR_EACH (Definition, definition, definitions)
        if (g_strcmp0(definition->name, name) == 0 && (!found || definition->depth < found->depth))
            found = definition;
    return found;
}

size_t source_statement_end(const char *mask, size_t start) {
    int depth = 0;
    const char *at = mask + start;
    for (; *at; at++) {
        depth += (strchr("({[", *at) != NULL) - (strchr(")}]", *at) != NULL);
        if (*at == '\n' && depth <= 0 && at[strspn(at, " \t\r\n")] != '{')
            return (size_t)(at + 1 - mask);
    }
    return (size_t)(at - mask);
}

static bool is_name_character(char character) {
    return g_ascii_isalnum(character) || character == '_';
}

const char *source_mention(const char *mask, const char *word) {
    size_t size = strlen(word);
    for (const char *at = mask; size && (at = strstr(at, word)); at++) {
        bool member = at > mask && at[-1] == '.' && !(at > mask + 1 && at[-2] == '.');
        bool starts = at == mask || (!is_name_character(at[-1]) && !member);
        if (starts && !(is_name_character(at[size - 1]) && is_name_character(at[size])))
            return at;
    }
    return NULL;
}
