/* The rubric's one category that is earned: what a solution does about input that is untidy, absent
 * or malformed. Each habit counts once, and only in live code that works on varying data. */
#include "analysis/constant.h"
#include "analysis/node.h"
#include "analysis/rubric.h"

static bool tidies(const Node *node) {
    if (node->role == NODE_BINARY)
        return g_str_equal(node_operator(node), ">>") && g_str_has_suffix(node->child->text, "in");
    return call_is(node,
                   "trim strip lstrip rstrip trimStart trimEnd stripLeading stripTrailing "
                   "TrimSpace Trim Fields isspace isWhitespace IsSpace strspn strtok strtok_r "
                   "find_first_not_of find_last_not_of scanf sscanf Scan Fscan Sscan next "
                   "nextInt nextLong nextDouble nextToken strtol strtod") ||
           (call_is(node, "split") &&
            (call_arity(node) == 0 ||
             strstr(node_named_child(node_field(node, "arguments"), 0)->text, "\\s")));
}

static bool is_a_size(const Node *node) {
    node = node_without_parentheses(node);
    return call_is(node,
                   "len length size strlen count countTokens indexOf find Index scanf sscanf") ||
           (node_has_role(node, NODE_MEMBER) && word_in((node->stop - 1)->text, "length size"));
}

/* null, "", -1, 0, npos and their like. */
static bool stands_for_nothing(const Node *node) {
    const Node *last = node->stop - 1;
    return node->role == NODE_NULL || word_in(node->text, "\"\" '' '\\0'") ||
           word_in(last->text, "npos EOF") ||
           (node->role == NODE_UNARY && g_str_equal(last->text, "1")) ||
           g_str_equal(node->text, "-1");
}

static bool compares_presence(const Node *node) {
    const Node *left = node_named_child(node, 0), *right = node_named_child(node, 1);
    const char *operator= node_operator(node);
    if (!left || !right)
        return false;
    if (word_in(operator, "in") || g_str_equal(operator, "not in"))
        return true;
    if (!word_in(operator, "== != === !== < <= > >= is") && !g_str_equal(operator, "is not"))
        return false;
    const Node *value = left->role == NODE_NAME ? left->symbol->value : NULL;
    return stands_for_nothing(left) || stands_for_nothing(right) ||
           ((is_a_size(left) || is_a_size(value)) && right->role == NODE_NUMBER) ||
           (is_a_size(right) && left->role == NODE_NUMBER);
}

static bool checks_presence(const Node *node) {
    if (node->role == NODE_BINARY)
        return compares_presence(node);
    if (node->role == NODE_IF || node->role == NODE_TERNARY) {
        const Node *tested = node_condition(node);
        if (node_has_role(tested, NODE_UNARY))
            tested = node_named_child(tested, 0);
        return expression_varies(tested) && (tested->role == NODE_NAME || is_a_size(tested));
    }
    return call_is(node, "isEmpty isBlank empty containsKey has hasNext hasNextLine hasNextInt "
                         "hasNextLong hasMoreTokens isPresent");
}

static bool handles(const Node *handler) {
    FOR_SUBTREE (part, handler)
        if (part->is_live && node_is_statement(part) && !node_is_compound(part))
            return true;
    return false;
}

static bool copes(const Node *node) {
    if (node->role == NODE_TRY)
        FOR_CHILDREN (clause, node)
            if (clause->role == NODE_CATCH && handles(clause))
                return true;
    if (node->role == NODE_BINARY)
        return g_str_equal(node_operator(node), "??") || g_str_equal(node->child->text, "err");
    return (call_is(node, "split get") && call_arity(node) == 2) ||
           call_is(node, "partition SplitN Cut indexOf find Index IndexByte strchr memchr strcspn "
                         "getOrDefault orElse matches matcher fullmatch match test MatchString "
                         "isdigit isDigit IsDigit isNaN isInteger hasNextInt hasNextLong");
}

static const struct {
    bool (*shown_by)(const Node *node);
    int points;
    bool needs_text;
    const char *present, *absent;
} habits[] = {
    {tidies, 7, true, "Allows for stray spaces", "Nothing allows for stray spaces"},
    {checks_presence, 10, false, "Checks that data is there before using it",
     "Nothing checks for missing or empty data"},
    {copes, 8, true, "Copes with malformed data: it validates, bounds a split or has a fallback",
     "Nothing copes with malformed data"},
};

bool node_looks_robust(const Node *node) {
    return tidies(node) || checks_presence(node) || copes(node) || node->role == NODE_CATCH;
}

/* A method that the runtime might call is live, but may as well be padding. */
static bool handles_the_input(const Node *node, InputForm input) {
    if (input == INPUT_TEXT && !node_function(node))
        return false;
    const Node *name = node_name(node_ancestor(node, NODE_FUNCTION));
    return !name || input == INPUT_VALUES || name->symbol->read_until ||
           name->symbol->is_read_as_member ||
           word_in(name->text, "main run solve constructor __init__");
}

static const Node *find_habit(const Syntax *syntax, bool (*shown_by)(const Node *node),
                              InputForm input) {
    FOR_SUBTREE (node, syntax->root)
        if (node->is_live && shown_by(node) && handles_the_input(node, input) &&
            expression_varies(node) && condition_truth(node) == TRUTH_UNKNOWN)
            return node;
    return NULL;
}

static bool indexes_a_split_blindly(const Node *node) {
    if (node->role != NODE_INDEX || !call_is(node->child, "split Split"))
        return false;
    const Node *index = node_named_child(node, 1);
    return node_has_role(index, NODE_NUMBER) && !g_str_equal(index->text, "0");
}

void assess_robustness(Category *category, const Syntax *syntax, InputForm input) {
    for (size_t i = 0; i < G_N_ELEMENTS(habits); i++) {
        const Node *shown = find_habit(syntax, habits[i].shown_by, input);
        if (shown)
            category_note(category, shown->line, habits[i].points, "%s", habits[i].present);
        else if (habits[i].needs_text && input == INPUT_VALUES)
            category_note(category, 0, habits[i].points, "The task has no text to parse");
        else
            category_note(category, 0, 0, "%s", habits[i].absent);
    }
    FOR_SUBTREE (node, syntax->root) {
        if (node->role == NODE_CATCH && !handles(node))
            category_note(category, node->line, -4, "An error is swallowed");
        if (indexes_a_split_blindly(node))
            category_note(category, node->line, -3, "Takes a part that the split may not have");
    }
}
