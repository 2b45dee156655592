#include "analysis/fingerprint.h"

#include <stdlib.h>

#include "analysis/node.h"

enum {
    RUN_TOKENS = 9,
    MOST_PLUMBING_TOKENS = 200,
    MOST_OCCURRENCES = 8, /* of one run, that are kept for showing */
};

#define NOISE "{ } ; , ( ) public private protected static final const let"
#define NUMBER_TYPES "int long short double float Integer Long var auto int64 float64"
#define STREAM_WORDS                                                                       \
    "BufferedReader InputStreamReader StringTokenizer readLine nextToken hasMoreTokens "   \
    "hasMoreElements InputStream DataInputStream PrintWriter BufferedWriter IOException "  \
    "OutputStreamWriter InputMismatchException flush printStackTrace Scanner bufio Flush " \
    "sync_with_stdio freopen getchar putchar stdin readFileSync createInterface "          \
    "setrecursionlimit"

typedef struct {
    const Node *node, *function;
    uint32_t hash; /* 0 for a name of the author's choosing */
} Token;

static bool names_a_stream(const Node *node) {
    return node->role == NODE_NAME && word_in(node->text, STREAM_WORDS) &&
           !g_str_equal(node->parent->type, "throws");
}

/* The fast readers and writers that people copy from one answer to the next. */
static bool is_stream_helper(const Node *function) {
    static const char *const prefixes[] = {"next",    "read",    "print",   "write", "scan",
                                           "fast",    "input",   "hasnext", "flush", "close",
                                           "fillbuf", "isspace", "iswhite", "skip"};
    const Node *name = node_name(function);
    unsigned tokens = 0;
    FOR_SUBTREE (part, function)
        tokens += part->is_token;
    for (size_t i = 0; name && tokens < MOST_PLUMBING_TOKENS && i < G_N_ELEMENTS(prefixes); i++)
        if (g_ascii_strncasecmp(name->text, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

static const Node *statement_of(const Node *node) {
    while (node->parent && !node_is_statement(node))
        node = node->parent;
    return node;
}

static GHashTable *stream_statements(const Syntax *syntax) {
    GHashTable *statements = g_hash_table_new(NULL, NULL);
    FOR_SUBTREE (node, syntax->root)
        if (names_a_stream(node))
            g_hash_table_add(statements, (void *)statement_of(node));
    return statements;
}

static uint32_t hash_token(const Node *node) {
    if (node->role == NODE_NAME && node->symbol->declaration)
        return 0;
    return g_str_hash(node->role == NODE_STRING           ? "\"\""
                      : word_in(node->text, NUMBER_TYPES) ? "int"
                                                          : node->text);
}

static GArray *telling_tokens(const Syntax *syntax) {
    GArray *tokens = g_array_new(FALSE, FALSE, sizeof(Token));
    g_autoptr(GHashTable) plumbing = stream_statements(syntax);
    bool has_streams = g_hash_table_size(plumbing) > 0;
    for (const Node *node = syntax->root; node < syntax->root->stop; node++) {
        if (!node->is_live || node->role == NODE_IMPORT || g_str_equal(node->type, "throws") ||
            (has_streams && node->role == NODE_FUNCTION && is_stream_helper(node))) {
            node = node->stop - 1;
        } else if (node->is_token && !word_in(node->text, NOISE) &&
                   !g_hash_table_contains(plumbing, statement_of(node))) {
            Token token = {node, node_ancestor(node, NODE_FUNCTION), hash_token(node)};
            g_array_append_val(tokens, token);
        }
    }
    return tokens;
}

/* A chosen name counts as the place of its first use in the run, so `a = a + b` and `a = b + c`
 * differ, whatever the names. */
static uint32_t hash_run(const Token *run) {
    uint64_t hash = 0;
    for (unsigned i = 0; i < RUN_TOKENS; i++) {
        uint32_t part = run[i].hash;
        for (unsigned j = 0; !part; j++)
            part = g_str_equal(run[j].node->text, run[i].node->text) ? j + 1 : 0;
        hash = (hash ^ part) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 29;
    }
    return (uint32_t)(hash >> 32);
}

static int by_hash(const void *a, const void *b) {
    const Print *first = a, *second = b;
    if (first->hash != second->hash)
        return first->hash < second->hash ? -1 : 1;
    return first->line - second->line;
}

static void remove_if(GArray *prints, bool (*unwanted)(const Print *, const GArray *),
                      const GArray *context) {
    g_autoptr(GArray) all = g_array_copy(prints);
    g_array_set_size(prints, 0);
    for (unsigned i = 0; i < all->len; i++)
        if (!unwanted(&g_array_index(all, Print, i), context))
            g_array_append_val(prints, g_array_index(all, Print, i));
}

static bool is_frequent_in(const Print *print, const GArray *kept) {
    return kept->len >= MOST_OCCURRENCES &&
           g_array_index(kept, Print, kept->len - MOST_OCCURRENCES).hash == print->hash;
}

GArray *fingerprint_of(const Syntax *syntax) {
    g_autoptr(GArray) tokens = telling_tokens(syntax);
    GArray *prints = g_array_new(FALSE, FALSE, sizeof(Print));
    for (unsigned i = 0; i + RUN_TOKENS <= tokens->len; i++) {
        const Token *first = &g_array_index(tokens, Token, i), *last = first + RUN_TOKENS - 1;
        bool in_one_function = true;
        for (const Token *token = first; token <= last; token++)
            in_one_function &= token->function == first->function;
        Print print = {hash_run(first), MIN(first->node->line, UINT16_MAX),
                       MIN(last->node->end_line, UINT16_MAX)};
        if (in_one_function)
            g_array_append_val(prints, print);
    }
    g_array_sort(prints, by_hash);
    remove_if(prints, is_frequent_in, prints);
    return prints;
}

/* The index of the first print with that hash, or of the first above it. */
static unsigned find_hash(const GArray *prints, uint32_t hash) {
    unsigned low = 0, high = prints->len;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        if (g_array_index(prints, Print, middle).hash < hash)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool occurs_in(const Print *print, const GArray *prints) {
    unsigned at = find_hash(prints, print->hash);
    return at < prints->len && g_array_index(prints, Print, at).hash == print->hash;
}

void fingerprint_subtract(GArray *prints, const GArray *starter) {
    remove_if(prints, occurs_in, starter);
}

/* Every machine that assay runs on is little-endian. */
char *fingerprint_encode(const GArray *prints) {
    return g_base64_encode((const guchar *)prints->data, prints->len * sizeof(Print));
}

GArray *fingerprint_decode(const char *text) {
    size_t size = 0;
    g_autofree guchar *data = g_base64_decode(text, &size);
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(Print)), data,
                               size / sizeof(Print));
}

typedef struct {
    unsigned first, last, other_first, other_last;
} LineMatch;

static int by_line(const void *a, const void *b) {
    const Print *first = a, *second = b;
    return first->line != second->line ? first->line - second->line
                                       : first->end_line - second->end_line;
}

/* Of several places, the one nearest to where the last stretch left off. */
static const Print *find_partner(const Print *print, const GArray *other, int near_line) {
    const Print *best = NULL;
    for (unsigned i = find_hash(other, print->hash); i < other->len; i++) {
        const Print *each = &g_array_index(other, Print, i);
        if (each->hash != print->hash)
            break;
        if (!best || abs(each->line - near_line) < abs(best->line - near_line))
            best = each;
    }
    return best;
}

static GArray *find_stretches(const GArray *prints, const GArray *other) {
    g_autoptr(GArray) ordered = g_array_copy((GArray *)prints);
    g_array_sort(ordered, by_line);
    GArray *matches = g_array_new(FALSE, FALSE, sizeof(LineMatch));
    LineMatch *open = NULL;
    for (unsigned i = 0; i < ordered->len; i++) {
        const Print *own = &g_array_index(ordered, Print, i);
        const Print *partner = find_partner(own, other, open ? (int)open->other_last : own->line);
        if (!partner)
            continue;
        if (open && own->line <= open->last + 1 && partner->end_line + 1U >= open->other_first &&
            partner->line <= open->other_last + 1) {
            *open = (LineMatch){open->first, MAX(open->last, own->end_line),
                                MIN(open->other_first, partner->line),
                                MAX(open->other_last, partner->end_line)};
            continue;
        }
        LineMatch match = {own->line, own->end_line, partner->line, partner->end_line};
        g_array_append_val(matches, match);
        open = &g_array_index(matches, LineMatch, matches->len - 1);
    }
    return matches;
}

json_t *fingerprint_matches(const GArray *a, const GArray *b) {
    g_autoptr(GArray) matches = find_stretches(a, b);
    json_t *list = json_array();
    for (unsigned i = 0; i < matches->len; i++) {
        const LineMatch *match = &g_array_index(matches, LineMatch, i);
        json_array_append_new(list, json_pack("{s[ii] s[ii]}", "a", match->first, match->last, "b",
                                              match->other_first, match->other_last));
    }
    return list;
}
