#include "analysis/constant.h"

#include <math.h>

#include "analysis/node.h"

enum {
    MOST_STEPS = 200, /* constants may be defined by each other, even in a circle */
};

static double evaluate(const Node *node, int *steps);

bool same_tokens(const Node *a, const Node *b) {
    if (!a || !b || a->stop - a != b->stop - b)
        return false;
    for (const Node *stop = a->stop; a < stop; a++, b++)
        if (!g_str_equal(a->text, b->text))
            return false;
    return true;
}

static bool calls_anything(const Node *node) {
    FOR_SUBTREE (part, node)
        if (part->role == NODE_CALL || part->role == NODE_UPDATE)
            return true;
    return false;
}

static double compare(const char *operator, double left, double right) {
    const struct {
        const char *operators;
        double value;
    } results[] = {
        {"== === is", left == right}, {"!= !==", left != right}, {"<", left < right},
        {"<=", left <= right},        {">", left > right},       {">=", left >= right},
        {"+", left + right},          {"-", left - right},       {"*", left * right},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(results); i++)
        if (word_in(operator, results[i].operators))
            return results[i].value;
    return NAN;
}

static double evaluate_binary(const Node *node, int *steps) {
    const Node *a = node_named_child(node, 0), *b = node_named_child(node, 1);
    const char *operator= node_operator(node);
    double left = evaluate(a, steps), right = evaluate(b, steps);
    bool unknown = isnan(left) || isnan(right) || node_count_named(node) != 2;
    if (word_in(operator, "&& and"))
        return left == 0 || right == 0 ? 0 : unknown ? NAN : 1;
    if (word_in(operator, "|| or"))
        return fabs(left) > 0 || fabs(right) > 0 ? 1 : unknown ? NAN : 0;
    if (same_tokens(a, b) && !calls_anything(a) && !word_in(operator, "+ *"))
        return compare(operator, 0, 0);
    return unknown ? NAN : compare(operator, left, right);
}

static const Node *constant_value(const Node *name) {
    return name->symbol->writes == 1 && !node_is_member_name(name) ? name->symbol->value : NULL;
}

/* NAN stands for any value. A string stands for a number that only equal strings share. */
static double evaluate(const Node *node, int *steps) {
    node = node_without_parentheses(node);
    if (!node || ++*steps > MOST_STEPS)
        return NAN;
    switch (node->role) {
    case NODE_BOOLEAN:
        return g_str_equal(node->type, "true");
    case NODE_NULL:
        return 0;
    case NODE_NUMBER:
        return g_ascii_strtod(node->text, NULL);
    case NODE_STRING: {
        g_autofree char *content = string_content(node);
        return !node_is_literal(node) ? NAN : *content ? 0.5 + g_str_hash(content) : 0;
    }
    case NODE_NAME:
        return evaluate(constant_value(node), steps);
    case NODE_UNARY: {
        double operand = evaluate(node_named_child(node, 0), steps);
        if (word_in(node_operator(node), "! not"))
            return isnan(operand) ? NAN : operand == 0;
        return g_str_equal(node_operator(node), "-") ? -operand : NAN;
    }
    case NODE_BINARY:
        return evaluate_binary(node, steps);
    default:
        return NAN;
    }
}

Truth condition_truth(const Node *condition) {
    double value = evaluate(condition, &(int){0});
    return isnan(value) ? TRUTH_UNKNOWN : value == 0 ? TRUTH_NEVER : TRUTH_ALWAYS;
}

bool expression_varies(const Node *expression) {
    if (!expression)
        return false;
    FOR_SUBTREE (part, expression) {
        if (part->role != NODE_NAME)
            continue;
        const Symbol *symbol = part->symbol;
        bool is_variable = symbol->writes && !node_is_member_name(part);
        if (is_variable ? isnan(evaluate(part, &(int){0}))
                        : word_in(part->text, "input stdin Stdin in cin scanf getchar this "
                                              "readFileSync"))
            return true;
    }
    return false;
}
