#include "analysis/rubric.h"

#include "analysis/liveness.h"
#include "analysis/node.h"
#include "analysis/policy.h"
#include "base/json.h"

enum {
    CATEGORY_POINTS = 25,
    MOST_EVIDENCE = 40,
    LONG_FUNCTION = 25, /* statements */
    MOST_NESTING = 3,
    MOST_PARAMETERS = 5,
    MOST_DECISIONS = 10,
    LEAST_REPEATED_NODES = 24,
};

void category_note(Category *category, unsigned line, int points, const char *format, ...) {
    category->score += points;
    if (json_array_size(category->evidence) == MOST_EVIDENCE)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    json_t *item =
        json_pack("{so si}", "line", line ? json_integer(line) : json_null(), "points", points);
    json_set_text(item, "message", message);
    json_array_append_new(category->evidence, item);
}

static bool is_else_if(const Node *node) {
    const Node *branch = g_str_equal(node->parent->type, "else_clause") ? node->parent : node;
    return node->role == NODE_IF && g_str_equal(branch->field, "alternative");
}

static bool nests(const Node *node) {
    return node->role == NODE_LOOP || node->role == NODE_SWITCH ||
           (node->role == NODE_IF && !is_else_if(node));
}

static bool decides(const Node *node) {
    return node->role == NODE_IF || node->role == NODE_LOOP || node->role == NODE_CASE ||
           node->role == NODE_CATCH || node->role == NODE_TERNARY ||
           word_in(node->type, "&& || and or if_clause for_in_clause");
}

/* A function without those inside it, or the code outside every function. */
typedef struct {
    unsigned statements, decisions, nesting, loops;
    unsigned nesting_line, loops_line;
} Shape;

static void measure(Shape *shape, const Node *owner, unsigned nesting, unsigned loops) {
    FOR_CHILDREN (node, owner) {
        if (node_is_function(node) || node->role == NODE_IMPORT)
            continue;
        shape->statements += node_is_statement(node) && node->role != NODE_BLOCK &&
                             node->role != NODE_CLASS && node->role != NODE_CLAUSE;
        shape->decisions += decides(node);
        unsigned depth = nesting + nests(node), loop_depth = loops + (node->role == NODE_LOOP);
        shape->nesting_line = depth > shape->nesting ? node->line : shape->nesting_line;
        shape->loops_line = loop_depth > shape->loops ? node->line : shape->loops_line;
        shape->nesting = MAX(shape->nesting, depth);
        shape->loops = MAX(shape->loops, loop_depth);
        measure(shape, node, depth, loop_depth);
    }
}

/* Points lost for going `value - most` over a limit. */
static int excess(unsigned value, unsigned most, unsigned step) {
    return -(int)MIN(3 + (value - most - 1) / step, 10);
}

static void assess_function(Category *structure, Category *simplicity, const Node *function) {
    Shape shape = {0};
    measure(&shape, function, 0, 0);
    const char *name = !function->parent     ? "the top level"
                       : node_name(function) ? node_name(function)->text
                                             : "a function";
    unsigned parameters = node_count_named(node_parameters(function));
    if (shape.statements > LONG_FUNCTION)
        category_note(structure, function->line, excess(shape.statements, LONG_FUNCTION, 5),
                      "%.60s has %u statements", name, shape.statements);
    if (shape.nesting > MOST_NESTING)
        category_note(structure, shape.nesting_line, excess(2 * shape.nesting, 2 * MOST_NESTING, 1),
                      "Control flow is nested %u deep", shape.nesting);
    if (parameters > MOST_PARAMETERS)
        category_note(structure, function->line, -2, "%.60s has %u parameters", name, parameters);
    if (shape.decisions > MOST_DECISIONS)
        category_note(simplicity, function->line, excess(shape.decisions, MOST_DECISIONS, 2),
                      "%.60s makes %u decisions", name, shape.decisions);
    if (shape.loops > 2)
        category_note(simplicity, shape.loops_line, excess(shape.loops, 2, 1),
                      "Loops are nested %u deep", shape.loops);
}

/* Counters, coordinates and the parameters of small lambdas are short by custom. */
static bool is_cryptic(const Node *name) {
    if (!name->declares || name->symbol->declaration != name ||
        word_in(name->text, "i j k n m x y _") || node_has_role(name->symbol->scope, NODE_LAMBDA) ||
        node_has_role(name->symbol->scope, NODE_LOOP) || node_ancestor(name, NODE_CATCH))
        return false;
    return !name->text[0] || !name->text[1] || (g_ascii_isdigit(name->text[1]) && !name->text[2]);
}

static bool compares_with_boolean(const Node *node) {
    return node->role == NODE_BINARY && word_in(node_operator(node), "== != === !==") &&
           (node_has_role(node_named_child(node, 0), NODE_BOOLEAN) ||
            node_has_role(node_named_child(node, 1), NODE_BOOLEAN));
}

/* Of the live parts alone, so that dead code cannot make two copies differ. */
static unsigned hash_live_tokens(const Node *statement, unsigned *size) {
    unsigned hash = 0;
    FOR_SUBTREE (part, statement) {
        hash = part->is_live ? hash * 31 + g_str_hash(part->text) : hash;
        *size += part->is_live;
    }
    return hash;
}

static void find_repeats(Category *simplicity, const Syntax *syntax) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (const Node *node = syntax->root; node < syntax->root->stop; node++) {
        if (!node_is_statement(node) || node->role == NODE_BLOCK)
            continue;
        unsigned size = 0;
        void *key = GUINT_TO_POINTER(hash_live_tokens(node, &size));
        const Node *first = g_hash_table_lookup(seen, key);
        if (size >= LEAST_REPEATED_NODES && first) {
            category_note(simplicity, node->line, -2, "Repeats line %u", first->line);
            node = node->stop - 1;
        } else if (size >= LEAST_REPEATED_NODES) {
            g_hash_table_insert(seen, key, (void *)node);
        }
    }
}

static const char *why_dead(const Node *node) {
    if (node->is_unreachable)
        return "This code can never run";
    return node->role == NODE_FUNCTION || node->role == NODE_CLASS ? "This is never used"
                                                                   : "This has no effect";
}

static void assess_shape(Category *structure, Category *simplicity, const Syntax *syntax) {
    unsigned cryptic = 0, dead = 0, comparisons = 0;
    FOR_SUBTREE (node, syntax->root) {
        if (node_is_function(node) || !node->parent)
            assess_function(structure, simplicity, node);
        if (node->role == NODE_NAME && is_cryptic(node) && cryptic++ < 8)
            category_note(structure, node->line, -1, "The name %s explains nothing", node->text);
        if (node_starts_dead_code(node) && dead++ < 5)
            category_note(simplicity, node->line, -2, "%s", why_dead(node));
        if (compares_with_boolean(node) && comparisons++ < 3)
            category_note(simplicity, node->line, -1, "A comparison with true or false");
    }
    find_repeats(simplicity, syntax);
}

static void assess_security(Category *security, const json_t *flags) {
    static const struct {
        const char *flag;
        int points;
    } costs[] = {{FLAG_PROCESS, -25}, {FLAG_SECRET, -10}, {FLAG_BOUNDARY, -8}, {FLAG_UNSAFE, -4}};
    size_t at;
    const json_t *flag;
    json_array_foreach (flags, at, flag)
        for (size_t i = 0; i < G_N_ELEMENTS(costs); i++)
            if (json_text_is(flag, "type", costs[i].flag))
                category_note(security, (unsigned)json_integer_at(flag, "line"), costs[i].points,
                              "%s", json_text_or_empty(flag, "message"));
}

static json_t *finish(Category *category, const char *name, const char *title, const char *praise) {
    if (json_array_size(category->evidence) == 0)
        category_note(category, 0, 0, "%s", praise);
    return json_pack("{ss ss si si so}", "category", name, "title", title, "score",
                     CLAMP(category->score, 0, CATEGORY_POINTS), "max_score", CATEGORY_POINTS,
                     "evidence", category->evidence);
}

json_t *rubric_assess(const Syntax *syntax, const json_t *flags, InputForm input) {
    Category structure = {json_array(), CATEGORY_POINTS}, robustness = {json_array(), 0},
             simplicity = {json_array(), CATEGORY_POINTS},
             security = {json_array(), CATEGORY_POINTS};
    assess_shape(&structure, &simplicity, syntax);
    assess_robustness(&robustness, syntax, input);
    assess_security(&security, flags);
    return json_pack(
        "[oooo]",
        finish(&structure, "structure", "Structure", "Short, flat functions and telling names"),
        finish(&robustness, "robustness", "Parsing robustness", ""),
        finish(&simplicity, "simplicity", "Simplicity", "Few decisions, no repeats, no dead code"),
        finish(&security, "security", "Security cleanliness",
               "No secret, process, file or network access"));
}

void rubric_withhold(json_t *rubric, const char *reason) {
    size_t at;
    json_t *category;
    json_array_foreach (rubric, at, category) {
        json_object_set_new(category, "score", json_integer(0));
        json_object_set_new(category, "evidence",
                            json_pack("[{sn si ss}]", "line", "points", 0, "message", reason));
    }
}

int rubric_total(const json_t *rubric) {
    int total = 0;
    size_t at;
    const json_t *category;
    json_array_foreach (rubric, at, category)
        total += (int)json_integer_at(category, "score");
    return total;
}
