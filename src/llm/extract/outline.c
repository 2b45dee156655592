#include "llm/extract/outline.h"

#include <string.h>

#include "challenge/source.h"
#include "llm/extract/pattern.h"

#define NAME "([A-Za-z_$\\x80-\\xff][\\w$\\x80-\\xff]*+)"

enum {
    HEAD_BYTES = 400 /* of a part: enough to tell what it is */
};

typedef struct {
    const char *languages; /* between spaces */
    bool scripted;
    Pattern unfinished; /* the end of a line that the next one continues */
    Pattern continuing; /* the start of a line that continues the last */
    Pattern import, definition, variable;
} Syntax;

static Syntax syntaxes[] = {
    {" python ",
     true,
     {"^@|\\\\$"},
     {"^(?:(?:else|elif|except|finally)\\b|[\"'])"},
     {"^(?:import|from)\\s"},
     {"(?m)\\A(?:@(?s:.*?)^)?(?:async\\s+)?(?:def|class)\\s+" NAME},
     {"^" NAME "[\\w, ]*(?::[^=\\n]+)?=(?!=)"}},
    {" javascript typescript ",
     true,
     {"(?:=>|[=,.?:&|*]|(?<![+-])[+-]|\\belse)$|^(?:@|(?:if|for|while)\\b.*\\)$)"},
     {"^(?:(?:else|catch|finally)\\b|[.{?:&|+`])"},
     {"^import\\b"},
     {"^(?:(?:export|default|declare|abstract|async)\\s+)*(?:"
      "(?:function[\\s*]|class\\s|interface\\s|type\\s|(?:const\\s+)?enum\\s)[\\s*]*" NAME
      "|(?:const|let|var)\\s+" NAME "[^=]*=\\s*(?:async\\b|function\\b|class\\b"
      "|(?:\\([^()]*\\)|\\w+)\\s*(?::[^=]+)?=>))"},
     {"^(?:export\\s+)?(?:const|let|var)[\\s{\\[]+" NAME "|^" NAME "\\s*=(?!=)"}},
    {" go ",
     false,
     {"[=,.&|*+-]$"},
     {"^[{`]"},
     {"^import\\b"},
     {"^(?:func\\s*(?:\\([^)]*\\)\\s*)?|type\\s+)" NAME},
     {"^(?:var|const)[\\s(]+" NAME}},
    {" java c cpp ",
     false,
     {"^[^#].*[^;}]$|\\\\$"},
     {"^[;{]"},
     {"^(?:import\\s|#\\s*include|using\\s+namespace\\s)"},
     {"^[^(={]*\\b(?:class|struct|interface|enum|record|union)\\s+" NAME "[^(={;]*\\{"
      "|^#\\s*define\\s+" NAME "|^(?:@\\w+\\s+)*\\w[^(={.]*[\\s*&>]" NAME "\\s*\\("},
     {"^\\w[^(={.]*[\\s*&>]" NAME "\\s*[=;\\[]"}},
};

static Syntax *syntax_of(const Language *language) {
    g_autofree char *word = g_strconcat(" ", language->name, " ", NULL);
    size_t i = 0;
    while (i + 1 < G_N_ELEMENTS(syntaxes) && !strstr(syntaxes[i].languages, word))
        i++;
    return &syntaxes[i];
}

bool language_is_scripted(const Language *language) {
    return syntax_of(language)->scripted;
}

static void part_free(void *data) {
    Part *part = data;
    g_free(part->name);
    g_free(part->text);
    g_free(part->mask);
    g_hash_table_unref(part->words);
    g_free(part);
}

static bool is_word_byte(char c) {
    return g_ascii_isalnum(c) || c == '_' || c == '$' || (c & 0x80);
}

static GHashTable *index_words(const char *mask) {
    GHashTable *words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const char *at = mask; *at;) {
        const char *start = at;
        while (is_word_byte(*at))
            at++;
        g_autofree char *word = at > start ? g_strndup(start, (size_t)(at - start)) : NULL;
        if (!word)
            at++;
        else if (!g_hash_table_contains(words, word))
            g_hash_table_insert(words, g_steal_pointer(&word), (void *)start);
    }
    return words;
}

static void add_part(GPtrArray *parts, Syntax *syntax, Span text, const char *mask) {
    static Pattern package = {"^package\\s+[\\w.]+;?\\s*$"};
    Part *part = g_new0(Part, 1);
    part->text = g_strndup(text.data, text.size);
    part->mask = g_strstrip(g_strndup(mask, text.size));
    part->words = index_words(part->mask);
    g_autofree char *head = g_strndup(part->mask, HEAD_BYTES);
    if (pattern_matches(&package, head))
        part->kind = PART_PACKAGE;
    else if (pattern_matches(&syntax->import, head))
        part->kind = PART_IMPORT;
    else if ((part->name = pattern_capture(&syntax->definition, head)))
        part->kind = PART_DEFINITION;
    else if ((part->name = pattern_capture(&syntax->variable, head)))
        part->kind = PART_VARIABLE;
    g_ptr_array_add(parts, part);
}

static int depth_change(const char *line) {
    int change = 0;
    for (; *line; line++)
        change += (strchr("([{", *line) != NULL) - (strchr(")]}", *line) != NULL);
    return change;
}

GPtrArray *outline(const Language *language, Span code) {
    Syntax *syntax = syntax_of(language);
    GPtrArray *parts = g_ptr_array_new_with_free_func(part_free);
    g_autofree char *mask = source_mask(language, code);
    g_autofree char *lines = g_strdup(mask);
    size_t start = 0, end = 0; /* of the part so far */
    size_t margin = G_MAXSIZE;
    const char *previous = NULL; /* the line with which the last statement began or went on */
    int depth = 0;
    for (char *rest = lines, *line; (line = strsep(&rest, "\n"));) {
        size_t indent = strspn(line, " \t");
        const char *tokens = g_strchomp(line + indent);
        if (!*tokens)
            continue;
        if (previous && depth <= 0 && indent <= margin &&
            !pattern_matches(&syntax->unfinished, previous) &&
            !pattern_matches(&syntax->continuing, tokens)) {
            add_part(parts, syntax, (Span){code.data + start, end - start}, mask + start);
            start = end;
        }
        margin = MIN(margin, indent);
        depth = MAX(depth + depth_change(tokens), 0);
        previous = tokens;
        end = rest ? (size_t)(rest - lines) : code.size;
    }
    if (start < code.size)
        add_part(parts, syntax, (Span){code.data + start, code.size - start}, mask + start);
    return parts;
}

bool part_mentions(const Part *part, const char *name) {
    return name && g_hash_table_contains(part->words, name);
}
