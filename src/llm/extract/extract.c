#include "llm/extract.h"

#include <string.h>

#include "base/list.h"
#include "challenge/solution.h"
#include "llm/extract/blocks.h"
#include "llm/extract/examples.h"
#include "llm/extract/text.h"

enum {
    MOST_CANDIDATES = 64,
    MOST_EXCERPT_LINES = 200,
};

/* How much a block looks like the answer. The last block of the best rank is taken. */
typedef enum {
    RANK_OTHER,    /* it defines nothing that the tests need */
    RANK_FRAGMENT, /* a signature, a stub, a quotation from another block, or a cut-off rewrite */
    RANK_ANSWER,
} Rank;

typedef struct {
    const Block *block;
    GPtrArray *parts;
    const char *file_name; /* if it is a file beside the entry file */
    bool defines_wanted, taken;
} Candidate;

typedef struct {
    const Challenge *challenge;
    const Variant *variant;
    GHashTable *wanted; /* names that the tests use */
    GPtrArray *candidates;
} Extraction;

static Span span_of(const GString *text) {
    return (Span){text->str, text->len};
}

static void candidate_free(void *data) {
    Candidate *candidate = data;
    g_ptr_array_unref(candidate->parts);
    g_free(candidate);
}

static void add_defined_names(GHashTable *names, const GPtrArray *parts, bool variables) {
    FOR_EACH (Part, part, parts)
        if (part->kind == PART_DEFINITION || (variables && part->kind == PART_VARIABLE))
            g_hash_table_add(names, g_strdup(part->name));
}

static GHashTable *wanted_names(const Challenge *challenge, const Variant *variant) {
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (variant->entry_point)
        g_hash_table_add(names, g_strdup(variant->entry_point));
    for (char **name = variant->exports; name && *name; name++)
        g_hash_table_add(names, g_strdup(*name));
    if (!variant->prefix && challenge->kind != TEST_CASES && variant->starter->len > 0) {
        const File *starter = variant->starter->pdata[0];
        g_autoptr(GPtrArray) parts = outline(variant->language, bytes_span(starter->content));
        add_defined_names(names, parts, true);
    }
    return names;
}

static const Language *language_of_block(const Block *block) {
    static const char word[] = "^[{.\\s]*([\\w+]+)(?![\\w.])";
    g_autofree char *name = text_capture(block->info, word);
    const Language *language = name ? language_find(name) : NULL;
    return language ? language : language_of_file(block->info);
}

/* The model's own tests of its answer. */
static bool is_test(const Block *block) {
    static const char signs[] =
        "\\bstdin\\s*=[^=]|System\\.setIn|^\\s*@Test\\b|^func Test|^def test_"
        "|\\(unittest\\.TestCase\\)|^from solution |['\"]\\./solution\\b";
    return text_matches(block->code->str, signs);
}

/* It reads the input, or has the function that a case calls. */
static bool is_program(const Candidate *candidate) {
    static const char signs[] = "\\b(?:input|open|readFileSync)\\s*\\(|\\bstdin\\b"
                                "|\\b(?!return|await)\\w+[ \\t]+(?:main|solve)\\s*\\(";
    FOR_EACH (Part, part, candidate->parts)
        if (text_matches(part->mask, signs))
            return !is_test(candidate->block);
    return false;
}

static bool defines_wanted(const Extraction *extraction, const Candidate *candidate) {
    const Variant *variant = extraction->variant;
    if (variant->entry_point)
        return code_defines_entry_point(variant, span_of(candidate->block->code));
    if (extraction->challenge->kind == TEST_CASES)
        return is_program(candidate);
    FOR_EACH (Part, part, candidate->parts)
        if (part->name && g_hash_table_contains(extraction->wanted, part->name))
            return true;
    return false;
}

static bool is_stub(const Extraction *extraction, const Part *part) {
    static const char hollow[] =
        "\\A[^\\n]*[:{](?:[\\s\"'.;}]|pass\\b|raise NotImplementedError.*)*+\\z";
    static const char hollow_method[] = "\\)\\s*\\{[\\s.]*\\}[\\s}]*\\z";
    const char *entry = extraction->variant->entry_point;
    if (part->name && g_hash_table_contains(extraction->wanted, part->name))
        return text_matches(part->mask, hollow);
    return part_mentions(part, entry) && text_matches(part->mask, hollow_method);
}

static bool has_stub(const Extraction *extraction, const Candidate *candidate) {
    FOR_EACH (Part, part, candidate->parts)
        if (is_stub(extraction, part))
            return true;
    return false;
}

/* Text between fences is mostly prose, which looks too easily like a program for cases. */
static bool is_bare_answer(const Extraction *extraction, const Candidate *candidate) {
    return extraction->challenge->kind != TEST_CASES && candidate->defines_wanted &&
           !has_stub(extraction, candidate);
}

/* Blocks in the right language; and those with no label or a wrong one that are clearly code. */
static void gather(Extraction *extraction, const GPtrArray *blocks) {
    const Language *language = extraction->variant->language;
    bool any_labelled = false, any_fenced = false, answered = false;
    FOR_EACH (Block, block, blocks) {
        any_labelled |= language_of_block(block) == language;
        any_fenced |= !block->unfenced;
    }
    FOR_EACH (Block, block, blocks) {
        if (!block->code->str[strspn(block->code->str, " \t\n")])
            continue;
        Candidate *candidate = g_new(Candidate, 1);
        *candidate = (Candidate){block, outline(language, span_of(block->code))};
        candidate->defines_wanted = defines_wanted(extraction, candidate);
        const Language *label = language_of_block(block);
        bool kin = label && g_str_equal(label->harness, language->harness);
        bool fits = label == language || (!any_labelled && (!*block->info || kin)) ||
                    ((!any_labelled || !*block->info) && candidate->defines_wanted);
        answered |= fits && !block->unfenced && candidate->defines_wanted;
        if (block->unfenced && any_fenced ? !answered && is_bare_answer(extraction, candidate)
                                          : fits)
            g_ptr_array_add(extraction->candidates, candidate);
        else
            candidate_free(candidate);
        if (extraction->candidates->len > MOST_CANDIDATES)
            g_ptr_array_remove_index(extraction->candidates, MOST_CANDIDATES / 2);
    }
}

static bool is_excerpt(const GString *code, const GString *whole) {
    g_auto(GStrv) lines = g_strsplit(code->str, "\n", MOST_EXCERPT_LINES);
    for (char **line = lines; *line; line++)
        if (!strstr(whole->str, g_strstrip(*line)))
            return false;
    return true;
}

/* Whether the block ends in the middle of the answer, and not of an example. */
static bool is_cut_short(const Extraction *extraction, const Candidate *candidate) {
    const Part *last = candidate->parts->pdata[candidate->parts->len - 1];
    bool wanted = extraction->challenge->kind == TEST_CASES ||
                  (last->kind == PART_DEFINITION && !part_mentions(last, "main"));
    return wanted && brackets_left_open(last->mask) > 0;
}

static Rank rank(const Extraction *extraction, const Candidate *candidate) {
    if (!candidate->defines_wanted)
        return RANK_OTHER;
    const GString *code = candidate->block->code;
    FOR_EACH (Candidate, other, extraction->candidates) {
        const GString *whole = other->block->code;
        if (whole->len > code->len &&
            (is_excerpt(code, whole) ||
             (!candidate->block->closed && whole->len > 2 * code->len && other->defines_wanted)))
            return RANK_FRAGMENT;
    }
    bool partial = has_stub(extraction, candidate) || is_cut_short(extraction, candidate);
    return partial ? RANK_FRAGMENT : RANK_ANSWER;
}

/* Among blocks that define nothing known: a body or a definition before a mere use of them. */
static size_t substance(const Candidate *candidate) {
    size_t size = candidate->block->code->len;
    if (is_test(candidate->block))
        return 0;
    FOR_EACH (Part, part, candidate->parts)
        if (g_strcmp0(part->name, "main") != 0 &&
            (part->kind == PART_DEFINITION || part_mentions(part, "return")))
            return size + (G_MAXSIZE >> 1);
    return size;
}

static Candidate *choose(const Extraction *extraction) {
    Candidate *best = NULL;
    Rank best_rank = RANK_OTHER;
    FOR_EACH (Candidate, candidate, extraction->candidates) {
        if (candidate->file_name)
            continue;
        Rank own = rank(extraction, candidate);
        if (!best || own > best_rank || own == RANK_ANSWER ||
            (own == best_rank && substance(candidate) > substance(best))) {
            best = candidate;
            best_rank = own;
        }
    }
    return best;
}

static bool is_labelled(const Block *block, const char *file_name) {
    g_autofree char *name = g_path_get_basename(file_name);
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_autofree char *pattern = g_strdup_printf("(?<![\\w.-])%s(?!\\w)", escaped);
    g_autofree char *first_line = g_strndup(block->code->str, strcspn(block->code->str, "\n"));
    bool commented = g_str_has_prefix(first_line, "// ") || g_str_has_prefix(first_line, "# ");
    g_autofree char *label =
        g_strjoin(" ", block->info, block->caption, commented ? first_line : "", NULL);
    return g_regex_match_simple(pattern, label, 0, 0);
}

static void find_starter_files(const Extraction *extraction) {
    const Variant *variant = extraction->variant;
    FOR_EACH (Candidate, candidate, extraction->candidates)
        FOR_EACH (File, file, variant->starter)
            if (file != variant->starter->pdata[0] && is_labelled(candidate->block, file->name) &&
                !is_labelled(candidate->block, variant->entry_name))
                candidate->file_name = file->name;
}

/* The names in the blocks taken so far. */
typedef struct {
    GHashTable *defined, *used;
} Scope;

static void take(Candidate *candidate, const Scope *scope) {
    candidate->taken = true;
    FOR_EACH (Part, part, candidate->parts) {
        if (part->name)
            g_hash_table_add(scope->defined, g_strdup(part->name));
        GHashTableIter words;
        g_hash_table_iter_init(&words, part->words);
        for (void *word; g_hash_table_iter_next(&words, &word, NULL);)
            g_hash_table_add(scope->used, word);
    }
}

static bool is_missing(const Extraction *extraction, const Scope *scope, const char *name) {
    return !g_hash_table_contains(scope->defined, name) &&
           (g_hash_table_contains(scope->used, name) ||
            g_hash_table_contains(extraction->wanted, name));
}

/* A block of imports, or of helpers that the answer uses and does not define. */
static bool is_companion(const Extraction *extraction, const Scope *scope,
                         const Candidate *candidate) {
    bool only_imports = true;
    FOR_EACH (Part, part, candidate->parts) {
        bool constant = part->kind == PART_VARIABLE && g_ascii_isupper(*part->name);
        if ((part->kind == PART_DEFINITION || constant) && !g_str_equal(part->name, "main") &&
            is_missing(extraction, scope, part->name))
            return true;
        only_imports &= part->kind == PART_IMPORT || part->kind == PART_PACKAGE;
    }
    return only_imports;
}

/* What the challenge's own files define. A block that repeats one of them is not needed. */
static GHashTable *provided_names(const Variant *variant) {
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (File, file, variant->support) {
        if (language_of_file(file->name) != variant->language)
            continue;
        g_autoptr(GPtrArray) parts = outline(variant->language, bytes_span(file->content));
        add_defined_names(names, parts, true);
    }
    return names;
}

/* The latest version of a helper is the one that the model meant. */
static void take_with_companions(const Extraction *extraction, Candidate *answer) {
    g_autoptr(GHashTable) defined = provided_names(extraction->variant);
    g_autoptr(GHashTable) used = g_hash_table_new(g_str_hash, g_str_equal);
    const Scope scope = {defined, used};
    take(answer, &scope);
    /* Nothing can stand before a body. */
    bool more = !extraction->variant->prefix || answer->defines_wanted;
    if (extraction->variant->entry_point && answer->defines_wanted)
        g_hash_table_add(defined, g_strdup(extraction->variant->entry_point));
    while (more) {
        more = false;
        for (unsigned i = extraction->candidates->len; i-- > 0;) {
            Candidate *other = extraction->candidates->pdata[i];
            if (!other->taken && !other->file_name && is_companion(extraction, &scope, other)) {
                take(other, &scope);
                more = true;
            }
        }
    }
}

/* Go refuses a package that is imported twice. */
static void append_imports(GString *code, const Part *part) {
    g_auto(GStrv) lines = g_strsplit(part->text, "\n", -1);
    bool grouped = strchr(part->mask, '(');
    for (char **line = lines; *line; line++) {
        const char *path = strchr(*line, '"');
        bool repeated = path ? strstr(code->str, path) != NULL
                             : !grouped && g_str_has_suffix(*line, ";") && strstr(code->str, *line);
        if (**line && !repeated)
            g_string_append_printf(code, "%s\n", *line);
    }
}

static bool is_used_by_definition(const Candidate *candidate, const char *name) {
    FOR_EACH (Part, part, candidate->parts)
        if (part->kind == PART_DEFINITION && part_reads(part, name))
            return true;
    return false;
}

/* An earlier draft lends its helpers, and nothing else. */
static void append_helpers(GString *code, const Variant *variant, const Candidate *helper,
                           const Candidate *answer) {
    g_autoptr(GHashTable) replaced = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    add_defined_names(replaced, answer->parts, true);
    g_hash_table_add(replaced, g_strdup("main"));
    FOR_EACH (Part, part, helper->parts) {
        if (!part->name || g_hash_table_contains(replaced, part->name) ||
            (helper->defines_wanted && code_defines_entry_point(variant, whole_text(part->text))) ||
            (part->kind == PART_VARIABLE && !g_ascii_isupper(*part->name) &&
             !is_used_by_definition(helper, part->name)))
            continue;
        /* A Java file has one public class. */
        g_autoptr(GString) text = g_string_new(part->text);
        if (g_str_has_prefix(part->mask, "public class "))
            g_string_replace(text, "public class ", "class ", 1);
        g_string_append(code, text->str);
    }
}

/* One file: the package, every block's imports, the helpers, and then the answer. */
static GString *merge(const Extraction *extraction, const Candidate *answer) {
    GString *code = g_string_new(NULL);
    unsigned taken = 0;
    FOR_EACH (Candidate, candidate, extraction->candidates) {
        taken += candidate->taken;
        FOR_EACH (Part, part, candidate->taken ? candidate->parts : NULL)
            if (part->kind == PART_PACKAGE && code->len == 0)
                g_string_append(code, part->text);
    }
    if (taken == 1)
        return g_string_assign(code, answer->block->code->str);
    FOR_EACH (Candidate, candidate, extraction->candidates)
        FOR_EACH (Part, part, candidate->taken ? candidate->parts : NULL)
            if (part->kind == PART_IMPORT)
                append_imports(code, part);
    FOR_EACH (Candidate, candidate, extraction->candidates)
        if (candidate->taken && candidate != answer)
            append_helpers(code, extraction->variant, candidate, answer);
    FOR_EACH (Part, part, answer->parts)
        if (part->kind != PART_PACKAGE && part->kind != PART_IMPORT)
            g_string_append(code, part->text);
    return code;
}

/* Takes the indentation of the first line off every line that has it. */
static void dedent(GString *code) {
    const char *first = code->str + strspn(code->str, "\n");
    g_autofree char *margin = g_strdup_printf("\n%.*s", (int)strspn(first, " \t"), first);
    if (!margin[1])
        return;
    g_auto(GStrv) lines = g_strsplit(g_string_prepend_c(code, '\n')->str, margin, -1);
    g_autofree char *joined = g_strjoinv("\n", lines);
    g_string_assign(code, joined + 1);
}

/* A body is read as the end of the prompt's function, so that only what follows it can go. */
static void remove_examples(const Extraction *extraction, GString *code) {
    const Variant *variant = extraction->variant;
    bool body = variant->prefix && !code_defines_entry_point(variant, span_of(code));
    if (body && !g_ascii_isspace(*code->str))
        return;
    if (!body && language_is_scripted(variant->language))
        dedent(code);
    const char *prefix = body ? variant->prefix : "";
    g_autoptr(GString) text = g_string_append(g_string_new(prefix), code->str);
    g_autoptr(GPtrArray) parts = outline(variant->language, span_of(text));
    if (g_hash_table_size(extraction->wanted) == 0)
        add_defined_names(extraction->wanted, parts, false);
    drop_examples(parts, variant->language, extraction->challenge->kind, extraction->wanted);
    g_string_truncate(text, 0);
    FOR_EACH (Part, part, parts)
        if (!part->dropped)
            g_string_append(text, part->text);
    if (g_str_has_prefix(text->str, prefix) && text->len > strlen(prefix))
        g_string_assign(code, text->str + strlen(prefix));
}

/* The last block for each name. */
static void add_other_files(const Extraction *extraction, GPtrArray *files) {
    for (unsigned i = extraction->candidates->len; i-- > 0;) {
        const Candidate *candidate = extraction->candidates->pdata[i];
        if (candidate->file_name && !files_find(files, candidate->file_name))
            files_add_text(files, candidate->file_name, candidate->block->code->str);
    }
}

GPtrArray *extract_code(const Challenge *challenge, const Variant *variant, Span reply) {
    g_autoptr(GPtrArray) blocks = reply_blocks(variant->language, reply);
    g_autoptr(GHashTable) wanted = wanted_names(challenge, variant);
    g_autoptr(GPtrArray) candidates = g_ptr_array_new_with_free_func(candidate_free);
    Extraction extraction = {challenge, variant, wanted, candidates};
    gather(&extraction, blocks);
    find_starter_files(&extraction);
    Candidate *answer = choose(&extraction);
    if (!answer)
        return NULL;
    take_with_companions(&extraction, answer);
    g_autoptr(GString) code = merge(&extraction, answer);
    remove_examples(&extraction, code);
    GPtrArray *files = files_new();
    files_add_text(files, variant->entry_name, code->str);
    add_other_files(&extraction, files);
    return files;
}

GPtrArray *extract_solution(const Challenge *challenge, const Variant *variant, Span reply) {
    g_autoptr(GPtrArray) found = extract_code(challenge, variant, reply);
    if (!found)
        return NULL;
    GPtrArray *solution =
        solution_from_code(variant, bytes_span(((const File *)found->pdata[0])->content));
    /* The solution has the starter's other files, which the reply's replace. */
    for (unsigned i = 1; i < found->len; i++) {
        const File *file = found->pdata[i];
        g_ptr_array_remove(solution, files_find(solution, file->name));
        files_add(solution, file->name, file->content);
    }
    return solution;
}

const Variant *extract_variant(const Challenge *challenge, const char *reply) {
    g_autoptr(GPtrArray) blocks = fence_parse(reply);
    FOR_EACH (Block, block, blocks) {
        const Language *language = language_of_block(block);
        if (language && challenge_variant(challenge, language))
            return challenge_variant(challenge, language);
    }
    return NULL;
}
