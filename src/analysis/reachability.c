/* Code that follows an exit, or lies under a condition that constants settle. */
#include "analysis/constant.h"
#include "analysis/liveness.h"
#include "analysis/node.h"

static void mark_unreachable(Node *node) {
    if (node && !node->is_unreachable)
        FOR_SUBTREE (part, node)
            part->is_unreachable = true;
}

static bool never_completes(const Node *node) {
    if (!node)
        return false;
    if (node->role == NODE_RETURN || node->role == NODE_THROW || node->role == NODE_JUMP)
        return true;
    if (node->role == NODE_IF) {
        const Node *other = node_field(node, "alternative");
        return never_completes(node_field(node, "consequence")) &&
               (condition_truth(node_condition(node)) == TRUTH_ALWAYS || never_completes(other));
    }
    if (node->role == NODE_BLOCK || g_str_equal(node->type, "else_clause"))
        FOR_CHILDREN (child, node)
            if (never_completes(child))
                return true;
    return false;
}

static void cut_after_exits(const Node *block) {
    bool ended = false;
    FOR_CHILDREN (child, block) {
        if (child->role == NODE_CASE || g_str_equal(child->type, "labeled_statement"))
            ended = false;
        if (ended && child->is_named && child->role != NODE_FUNCTION)
            mark_unreachable(child);
        ended = ended || never_completes(child);
    }
}

static void cut_branches(const Node *node) {
    Truth truth = condition_truth(node_condition(node));
    if (truth == TRUTH_UNKNOWN || g_str_equal(node->type, "do_statement"))
        return;
    bool has_fields = node_field(node, "consequence body");
    FOR_CHILDREN (child, node) {
        bool taken = has_fields ? word_in(child->field, "consequence body") : child == node->child;
        bool other = has_fields ? g_str_equal(child->field, "alternative") : !child->next;
        if (truth == TRUTH_NEVER ? taken : other)
            mark_unreachable(child);
    }
}

void syntax_mark_unreachable(const Syntax *syntax) {
    FOR_SUBTREE (node, syntax->root) {
        if (node->role == NODE_BLOCK || node->role == NODE_CASE)
            cut_after_exits(node);
        else if (node->role == NODE_IF || node->role == NODE_LOOP || node->role == NODE_TERNARY)
            cut_branches(node);
        else if (node->role == NODE_BINARY && word_in(node_operator(node), "&& and || or") &&
                 condition_truth(node) != TRUTH_UNKNOWN)
            mark_unreachable(node);
        else if (g_str_equal(node->type, "preproc_if") &&
                 condition_truth(node_condition(node)) == TRUTH_NEVER)
            FOR_CHILDREN (child, node)
                mark_unreachable(g_str_equal(child->field, "alternative") ? NULL : child);
    }
}
