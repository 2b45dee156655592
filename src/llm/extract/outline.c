#include "llm/extract/outline.h"

#include <string.h>

#include "base/list.h"
#include "challenge/source.h"
#include "llm/extract/text.h"

#define NAME "([A-Za-z_$\\x80-\\xff][\\w$\\x80-\\xff]*+)"

enum {
    HEAD_BYTES = 400 /* of a part: enough to tell what it is */
};

typedef struct {
    const char *languages; /* between spaces */
    bool scripted;
    const char *unfinished;                     /* the end of a line that the next one continues */
    const char *continuing;                     /* the start of a line that continues the last */
    const char *import, *definition, *variable; /* at a part's start; the group is the name */
} Syntax;

static const Syntax syntaxes[] = {
    {
        .languages = " python ",
        .scripted = true,
        .unfinished = "^@|\\\\$",
        .continuing = "^(?:(?:else|elif|except|finally)\\b|[\"'])",
        .import = "\\A(?:import|from)\\s",
        .definition = "\\A(?:@(?s:.*?)\\n)?(?:async\\s+)?(?:def|class)\\s+" NAME,
        .variable = "\\A" NAME "[\\w, ]*(?::[^=\\n]+)?=(?!=)",
    },
    {
        .languages = " javascript typescript ",
        .scripted = true,
        .unfinished = "(?:=>|[=,.?:&|*]|(?<![+-])[+-]|\\belse)$|^(?:@|(?:if|for|while)\\b.*\\)$)",
        .continuing = "^(?:(?:else|catch|finally)\\b|[.{?:&|+`])",
        .import = "\\Aimport\\b",
        .definition = "\\A(?:(?:export|default|declare|abstract|async)\\s+)*(?|"
                      "(?:function|class|interface|type|(?:const\\s+)?enum)[\\s*]+" NAME
                      "|(?:const|let|var)\\s+" NAME "[^=]*=\\s*(?:async\\b|function\\b|class\\b"
                      "|(?:\\([^()]*\\)|\\w+)\\s*(?::[^=]+)?=>))",
        .variable = "\\A(?|(?:export\\s+)?(?:const|let|var)[\\s{\\[]+" NAME "|" NAME "\\s*=(?!=))",
    },
    {
        .languages = " go ",
        .unfinished = "[=,.&|*+-]$",
        .continuing = "^[{`]",
        .import = "\\Aimport\\b",
        .definition = "\\A(?:func\\s*(?:\\([^)]*\\)\\s*)?|type\\s+)" NAME,
        .variable = "\\A(?:var|const)[\\s(]+" NAME,
    },
    {
        .languages = " java c cpp ",
        .unfinished = "^[^#].*[^;}]$|\\\\$",
        .continuing = "^[;{]",
        .import = "\\A(?:import\\s|#\\s*include|using\\s+namespace\\s)",
        .definition =
            "\\A(?|[^(={]*\\b(?:class|struct|interface|enum|record|union)\\s+" NAME
            "[^(={;]*\\{|#\\s*define\\s+" NAME "|(?:@\\w+\\s+)*\\w[^(={.]*[\\s*&>]" NAME "\\s*\\()",
        .variable = "\\A\\w[^(={.]*[\\s*&>]" NAME "\\s*[=;\\[]",
    },
};

static const Syntax *syntax_of(const Language *language) {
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

static void add_part(GPtrArray *parts, const Syntax *syntax, Span text, const char *mask) {
    static const char package[] = "\\Apackage\\s+[\\w.]+;?\\s*$";
    Part *part = g_new0(Part, 1);
    part->text = g_strndup(text.data, text.size);
    part->mask = g_strstrip(g_strndup(mask, text.size));
    part->words = index_words(part->mask);
    g_autofree char *head = g_strndup(part->mask, HEAD_BYTES);
    if (text_matches(head, package))
        part->kind = PART_PACKAGE;
    else if (text_matches(head, syntax->import))
        part->kind = PART_IMPORT;
    else if ((part->name = text_capture(head, syntax->definition)))
        part->kind = PART_DEFINITION;
    else if ((part->name = text_capture(head, syntax->variable)))
        part->kind = PART_VARIABLE;
    g_ptr_array_add(parts, part);
}

int brackets_left_open(const char *mask) {
    int change = 0;
    for (; *mask; mask++)
        change += (strchr("([{", *mask) != NULL) - (strchr(")]}", *mask) != NULL);
    return change;
}

GPtrArray *outline(const Language *language, Span code) {
    const Syntax *syntax = syntax_of(language);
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
            !text_matches(previous, syntax->unfinished) &&
            !text_matches(tokens, syntax->continuing)) {
            add_part(parts, syntax, (Span){code.data + start, end - start}, mask + start);
            start = end;
        }
        margin = MIN(margin, indent);
        depth = MAX(depth + brackets_left_open(tokens), 0);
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

/* The target of a loop or a comprehension, which may be read before it is named. */
static bool is_loop_variable(const Part *definition, const char *name) {
    static const char loop[] = "\\bfor ([\\w, ()]{1,80}?) in\\b";
    g_autoptr(GPtrArray) loops = pattern_captures(whole_text(definition->mask), loop);
    FOR_EACH (char, targets, loops) {
        g_auto(GStrv) names = g_strsplit_set(targets, ", ()", -1);
        if (g_strv_contains((const char *const *)names, name))
            return true;
    }
    return false;
}

bool part_reads(const Part *definition, const char *name) {
    if (!part_mentions(definition, name) || is_loop_variable(definition, name))
        return false;
    const char *at = g_hash_table_lookup(definition->words, name);
    const char *after = at + strlen(name) + strspn(at + strlen(name), " ");
    const char *line_end = strchr(definition->mask, '\n');
    bool parameter = line_end && at < line_end && *after != '(' &&
                     !memchr(definition->mask, '=', (size_t)(at - definition->mask));
    return !parameter && !(*after == '=' && after[1] != '=') && !g_str_has_prefix(after, "in ") &&
           !g_str_has_prefix(after, "of ");
}
