#include "llm/extract/examples.h"

#include <string.h>

#include "base/list.h"
#include "challenge/source.h"
#include "llm/extract/text.h"

enum {
    MOST_PARTS = 1000 /* the work grows with their square */
};

typedef struct {
    GPtrArray *parts;
    GHashTable *wanted;
} Listing;

static const char printing[] =
    "\\A(?:>>>|(?:p?print|printf|assert|console|System\\.out|fmt|(?:std::)?cout|doctest"
    "|unittest\\.main|if[\\s(]*(?:__name__|require\\.main))\\b)";
static const char exporting[] = "\\A(?:export|exports|module|__all__|globalThis)\\b";

static bool is_wanted(const Listing *listing, const Part *part) {
    return part->name && g_hash_table_contains(listing->wanted, part->name);
}

static bool calls(const Part *part, const char *name) {
    if (!part_mentions(part, name))
        return false;
    for (const char *at = g_hash_table_lookup(part->words, name); at; at = strstr(at + 1, name))
        if (at[strlen(name)] == '(' && (at == part->mask || !g_ascii_isalnum(at[-1])))
            return true;
    return false;
}

static bool calls_wanted(const Listing *listing, const Part *part) {
    GHashTableIter names;
    g_hash_table_iter_init(&names, listing->wanted);
    for (void *name; g_hash_table_iter_next(&names, &name, NULL);)
        if (calls(part, name))
            return true;
    return false;
}

/* A function that calls the answer, and that the answer does not use: main, test and the like. */
static bool is_driver(const Listing *listing, const Part *part) {
    if (part->kind != PART_DEFINITION || is_wanted(listing, part) || !calls_wanted(listing, part))
        return false;
    FOR_EACH (Part, other, listing->parts)
        if (other != part &&
            (other->kind == PART_DEFINITION || is_wanted(listing, other) ||
             text_matches(other->mask, exporting)) &&
            !other->dropped && part_mentions(other, part->name))
            return false;
    return !text_matches(part->mask, exporting);
}

static bool is_needed(const Listing *listing, const Part *variable) {
    if (is_wanted(listing, variable))
        return true;
    FOR_EACH (Part, other, listing->parts) {
        bool user = other->kind == PART_DEFINITION || is_wanted(listing, other) ||
                    text_matches(other->mask, exporting);
        if (user && !other->dropped && part_reads(other, variable->name) &&
            !is_driver(listing, other))
            return true;
    }
    return false;
}

/* `check(answer)`, where the reply's own `check` asserts or prints. */
static bool hands_answer_to_test(const Listing *listing, const Part *part) {
    bool answer = false, test = false;
    FOR_EACH (Part, other, part->kind == PART_STATEMENT ? listing->parts : NULL) {
        answer |= is_wanted(listing, other) && part_mentions(part, other->name);
        test |= other->kind == PART_DEFINITION && calls(part, other->name) &&
                (part_mentions(other, "assert") || part_mentions(other, "print"));
    }
    return answer && test;
}

static bool is_example(const Listing *listing, const Part *part) {
    if (text_matches(part->mask, exporting) ||
        (part->kind == PART_VARIABLE && is_needed(listing, part)))
        return false;
    bool example =
        calls_wanted(listing, part) || calls(part, "input") || hands_answer_to_test(listing, part);
    FOR_EACH (Part, other, listing->parts) {
        if (other == part || !part_mentions(part, other->name))
            continue;
        /* It may be filling a table that the answer uses. */
        if (other->kind == PART_VARIABLE && !is_wanted(listing, other) && is_needed(listing, other))
            return false;
        example |= other->dropped || (calls(part, other->name) && is_driver(listing, other));
    }
    return example;
}

static bool serves_only_examples(const Listing *listing, const Part *part) {
    bool served = false;
    FOR_EACH (Part, other, listing->parts) {
        if (other == part || !part_mentions(other, part->name))
            continue;
        if (!other->dropped && (other->kind != PART_DEFINITION || part_reads(other, part->name)))
            return false;
        served |= other->dropped;
    }
    return served;
}

/* A script's tests share the answer's scope, and may declare `assert` or `test` themselves. */
static void drop_leftovers(const Listing *listing) {
    for (unsigned i = listing->parts->len; i-- > 0;) {
        Part *part = listing->parts->pdata[i];
        bool spare =
            part->kind == PART_VARIABLE ? !is_wanted(listing, part) : is_driver(listing, part);
        part->dropped |= spare && serves_only_examples(listing, part);
    }
}

/* Go refuses an import that nothing uses. */
static void drop_unused_go_imports(const Listing *listing, Part *imports) {
    static const char path[] = "\\A\\s*(?:import\\s+)?\"(?:[\\w.-]+/)*(\\w+)\"\\s*$";
    g_auto(GStrv) lines = g_strsplit(imports->text, "\n", -1);
    GString *kept = g_string_new(NULL);
    for (char **line = lines; *line; line++) {
        g_autofree char *package = text_capture(*line, path);
        bool used = false, was_used = false;
        FOR_EACH (Part, part, listing->parts)
            *(part->dropped ? &was_used : &used) |= part_mentions(part, package);
        if (used || !was_used)
            g_string_append_printf(kept, "%s%s", *line, line[1] ? "\n" : "");
    }
    g_free(imports->text);
    imports->text = g_string_free(kept, false);
}

/* If the reply ends inside the method, the class loses its closing brace, which assembly adds. */
static void cut_java_main(const Language *language, Part *class) {
    static const char method[] = "\\n*^[ \\t]*(?:public +)?static +void +main\\s*\\([^{;]*\\{";
    g_autofree char *mask = source_mask_text(language, class->text);
    g_autoptr(GMatchInfo) match = NULL;
    int start, end;
    if (!g_regex_match(pattern_compiled(method), mask, 0, &match) ||
        !g_match_info_fetch_pos(match, 0, &start, &end))
        return;
    for (int depth = 1; mask[end] && depth > 0; end++)
        depth += (mask[end] == '{') - (mask[end] == '}');
    memmove(class->text + start, class->text + end, strlen(class->text + end) + 1);
}

/* The token limit may end a reply in the middle of an example, before it has called anything. */
static void drop_unfinished_tail(const Listing *listing) {
    Part *last = listing->parts->pdata[listing->parts->len - 1];
    bool answered = false;
    FOR_EACH (Part, part, listing->parts) {
        if (part != last && !part->dropped && part_mentions(part, last->name) &&
            part_reads(part, last->name))
            return;
        answered |= is_wanted(listing, part);
    }
    bool doubtful =
        brackets_left_open(last->mask) > 0 || text_matches(last->mask, "\\Adef (?:main\\b|test_)");
    last->dropped |= answered && doubtful && !is_wanted(listing, last);
}

/* The tests of a script bring their own entry point. */
static void drop_entry_points(const Listing *listing, const Language *language) {
    static const char entry[] =
        "\\A(?:func\\s+(?:main|Test\\w*)|(?:int|void|signed|int32_t)\\s+main)\\s*\\(";
    FOR_EACH (Part, part, listing->parts)
        part->dropped |= text_matches(part->mask, entry) && !is_wanted(listing, part);
    FOR_EACH (Part, part, listing->parts)
        if (part->kind == PART_IMPORT && language_is(language, "go"))
            drop_unused_go_imports(listing, part);
        else if (language_is(language, "java") && !g_hash_table_contains(listing->wanted, "main"))
            cut_java_main(language, part);
}

void drop_examples(GPtrArray *parts, const Language *language, TestKind kind, GHashTable *wanted) {
    if (kind == TEST_CASES || parts->len == 0 || parts->len > MOST_PARTS)
        return;
    const Listing listing = {parts, wanted};
    bool scripted = language_is_scripted(language);
    FOR_EACH (Part, part, parts) {
        bool runs = part->kind == PART_STATEMENT || part->kind == PART_VARIABLE;
        part->dropped = (part->kind == PART_STATEMENT && text_matches(part->mask, printing)) ||
                        (scripted && runs && is_example(&listing, part));
    }
    drop_unfinished_tail(&listing);
    if (kind == TEST_SCRIPT && scripted)
        drop_leftovers(&listing);
    else if (kind == TEST_SCRIPT)
        drop_entry_points(&listing, language);
}
