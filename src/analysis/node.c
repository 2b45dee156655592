#include "analysis/node.h"

#include <string.h>

enum {
    MOST_FIELDS = 32,
};

bool word_in(const char *word, const char *words) {
    size_t length = strlen(word);
    if (strchr(word, ' '))
        return false;
    for (const char *at = words; length && (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

bool node_has_role(const Node *node, NodeRole role) {
    return node && node->role == role;
}

bool node_is_function(const Node *node) {
    return node_has_role(node, NODE_FUNCTION) || node_has_role(node, NODE_LAMBDA);
}

bool node_is_compound(const Node *node) {
    return node && node->role >= NODE_BLOCK && node->role <= NODE_CLAUSE;
}

bool node_is_statement(const Node *node) {
    if (!node || !node->is_named || !node_is_compound(node->parent))
        return false;
    if (node->parent->role == NODE_BLOCK || node_is_compound(node) ||
        word_in(node->field, "body consequence alternative declaration definition"))
        return true;
    bool holds_a_list = node->parent->role == NODE_CASE || node->parent->role == NODE_CLAUSE;
    return holds_a_list && node->role >= NODE_CLASS && node->role <= NODE_UPDATE &&
           node->role != NODE_LAMBDA;
}

bool node_is_literal(const Node *node) {
    if (!node || node->role < NODE_STRING)
        return false;
    FOR_SUBTREE (part, node)
        if (part->role == NODE_NAME)
            return false;
    return true;
}

bool node_is_member_name(const Node *node) {
    if (!node || node->role != NODE_NAME || !node->parent || node == node->parent->child)
        return false;
    return node->parent->role == NODE_MEMBER ||
           (node->parent->role == NODE_CALL && g_str_equal(node->field, "name"));
}

/* Fields come early, and a list may be as long as the source. */
Node *node_field(const Node *node, const char *fields) {
    unsigned left = MOST_FIELDS;
    for (Node *child = node ? node->child : NULL; child && left--; child = child->next)
        if (word_in(child->field, fields))
            return child;
    return NULL;
}

Node *node_named_child(const Node *node, unsigned index) {
    for (Node *child = node ? node->child : NULL; child; child = child->next)
        if (child->is_named && index-- == 0)
            return child;
    return NULL;
}

unsigned node_count_named(const Node *node) {
    unsigned count = 0;
    for (const Node *child = node ? node->child : NULL; child; child = child->next)
        count += child->is_named;
    return count;
}

Node *node_without_parentheses(const Node *node) {
    while (node && (node->role == NODE_PARENTHESES || g_str_equal(node->type, "expression_list")) &&
           node_named_child(node, 0) && !node_named_child(node, 1))
        node = node_named_child(node, 0);
    return (Node *)node;
}

Node *node_ancestor(const Node *node, NodeRole role) {
    Node *above = node ? node->parent : NULL;
    while (above && above->role != role)
        above = above->parent;
    return above;
}

Node *node_function(const Node *node) {
    Node *above = node ? node->parent : NULL;
    while (above && !node_is_function(above))
        above = above->parent;
    return above;
}

/* C and C++ wrap a function's name and parameters in declarators. */
static Node *find_in_declarators(const Node *node, const char *field) {
    while (node && !node_field(node, field)) {
        Node *inner = node_field(node, "declarator");
        node = inner || !g_str_equal(node->type, "reference_declarator")
                   ? inner
                   : node_named_child(node, 0);
    }
    return (Node *)node;
}

Node *node_name(const Node *node) {
    Node *name = node_field(node, "name");
    if (!name)
        name = node_field(find_in_declarators(node, "parameters"), "declarator");
    while (name && name->role != NODE_NAME)
        name = node_field(name, "name");
    return name;
}

Node *node_parameters(const Node *function) {
    return node_field(find_in_declarators(function, "parameters parameter"),
                      "parameters parameter");
}

Node *node_condition(const Node *node) {
    Node *condition = node_field(node, "condition");
    if (condition || !node)
        return node_without_parentheses(condition);
    if (node->role == NODE_TERNARY)
        return node_without_parentheses(node_named_child(node, 1));
    /* Go's loops name no field, or keep it in a clause. */
    Node *first = node->role == NODE_LOOP ? node_named_child(node, 0) : NULL;
    if (!first || *first->field || node_count_named(node) != 2)
        return NULL;
    return node_without_parentheses(
        g_str_has_suffix(first->type, "_clause") ? node_field(first, "condition") : first);
}

const char *node_operator(const Node *node) {
    for (const Node *child = node ? node->child : NULL; child; child = child->next)
        if (!child->is_named)
            return child->type;
    return "";
}

Node *call_name(const Node *call) {
    Node *name = node_has_role(call, NODE_CALL) ? node_field(call, "name function") : NULL;
    while (name && name->role != NODE_NAME)
        name = node_field(name, "attribute property field name");
    return name;
}

Node *call_receiver(const Node *call) {
    Node *name = call_name(call);
    return node_is_member_name(name) ? name->parent->child : NULL;
}

unsigned call_arity(const Node *call) {
    return node_count_named(node_field(call, "arguments"));
}

bool call_is(const Node *call, const char *names) {
    const Node *name = call_name(call);
    return name && word_in(name->text, names);
}

char *string_content(const Node *string) {
    const char *text = string ? string->text + strcspn(string->text, "\"'`<") : "";
    size_t length = strlen(text);
    return length >= 2 ? g_strndup(text + 1, length - 2) : g_strdup("");
}
