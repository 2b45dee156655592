/* Gives each name its Symbol. Without types, members are known by their names alone. */
#include "analysis/node.h"

#define PATTERNS                                                                              \
    "pattern_list tuple_pattern list_pattern array_pattern object_pattern expression_list "   \
    "structured_binding_declarator pointer_declarator array_declarator reference_declarator " \
    "list_splat_pattern dictionary_splat_pattern rest_pattern"

static char *key_of(const Node *scope, const char *name) {
    return g_strdup_printf("%p %s", (const void *)scope, name);
}

static Symbol *find(const Syntax *syntax, const Node *scope, const char *name) {
    g_autofree char *key = key_of(scope, name);
    return g_hash_table_lookup(syntax->symbols, key);
}

static Symbol *find_or_add(Syntax *syntax, Node *scope, const char *name) {
    Symbol *symbol = find(syntax, scope, name);
    if (!symbol) {
        symbol = g_new0(Symbol, 1);
        symbol->scope = scope;
        g_hash_table_insert(syntax->symbols, key_of(scope, name), symbol);
    }
    return symbol;
}

Symbol *syntax_global(const Syntax *syntax, const char *name) {
    return find(syntax, NULL, name);
}

/* The whole of `a, b` or `*p` for one of its names. */
static Node *pattern_around(Node *name) {
    while (word_in(name->parent->type, PATTERNS) && !g_str_equal(name->field, "size") &&
           name->parent->parent)
        name = name->parent;
    return name;
}

static bool is_declared_by(const Syntax *syntax, const Node *pattern) {
    const Node *owner = pattern->parent;
    if (word_in(owner->type, "parameters formal_parameters lambda_parameters inferred_parameters "
                             "typed_parameter as_pattern_target"))
        return true;
    if (g_str_equal(pattern->field, "left"))
        return word_in(owner->type, "short_var_declaration range_clause for_in_statement "
                                    "for_in_clause for_statement assignment_pattern") ||
               (syntax_is(syntax, "python") && g_str_equal(owner->type, "assignment"));
    if (g_str_equal(pattern->field, "name"))
        return owner->role == NODE_DECLARATOR ||
               word_in(owner->type,
                       "field_declaration formal_parameter catch_formal_parameter resource "
                       "enhanced_for_statement parameter_declaration named_expression "
                       "default_parameter typed_default_parameter");
    return word_in(pattern->field, "declarator pattern parameter parameters");
}

static bool opens_scope(const Syntax *syntax, const Node *node) {
    return node_is_function(node) || (!syntax_is(syntax, "python") && node_is_compound(node));
}

/* NULL outside every function, where a name may be used from anywhere. */
static Node *scope_of(const Syntax *syntax, const Node *name) {
    const Node *function = node_function(name), *class = node_ancestor(name, NODE_CLASS);
    if (!function || (class && class > function))
        return NULL;
    Node *scope = name->parent;
    while (!opens_scope(syntax, scope))
        scope = scope->parent;
    /* JavaScript's `var` belongs to the whole function. */
    const Node *declaration = node_ancestor(name, NODE_DECLARATION);
    bool hoisted = declaration && g_str_equal(declaration->type, "variable_declaration");
    return hoisted ? (Node *)function : scope;
}

static void declare(Syntax *syntax, Node *name, Node *scope) {
    name->declares = true;
    name->symbol = find_or_add(syntax, scope, name->text);
    if (!name->symbol->declaration)
        name->symbol->declaration = name;
}

static Symbol *look_up(Syntax *syntax, const Node *name) {
    bool is_method = name->parent->role == NODE_CALL && g_str_equal(name->field, "name");
    for (const Node *scope = name->parent; scope && !is_method && !node_is_member_name(name);
         scope = scope->parent) {
        Symbol *symbol = opens_scope(syntax, scope) ? find(syntax, scope, name->text) : NULL;
        if (symbol)
            return symbol;
    }
    return find_or_add(syntax, NULL, name->text);
}

static void note_write(Node *name) {
    Node *pattern = pattern_around(name), *owner = pattern->parent;
    name->is_written = name->declares || owner->role == NODE_UPDATE ||
                       (owner->role == NODE_ASSIGNMENT && g_str_equal(pattern->field, "left"));
    bool is_address = word_in(owner->type, "pointer_expression unary_expression") &&
                      g_str_equal(node_operator(owner), "&");
    if (!name->is_written && !is_address)
        return;
    bool is_whole = node_without_parentheses(pattern) == name && owner->role != NODE_LOOP &&
                    !g_str_has_suffix(owner->type, "parameter") &&
                    !g_str_has_suffix(owner->type, "_clause");
    name->symbol->writes++;
    name->symbol->value =
        is_whole ? node_without_parentheses(node_field(owner, "value right")) : NULL;
}

void syntax_resolve_names(Syntax *syntax) {
    syntax->symbols = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    FOR_SUBTREE (node, syntax->root) {
        bool defines =
            node->role == NODE_FUNCTION || (node->role == NODE_CLASS && node_field(node, "body"));
        Node *name = defines ? node_name(node) : NULL;
        if (name)
            declare(syntax, name, NULL);
        if (name && node->role == NODE_FUNCTION)
            name->symbol->function = node;
        if (node->role == NODE_NAME && !node->symbol &&
            is_declared_by(syntax, pattern_around(node)))
            declare(syntax, node, scope_of(syntax, node));
    }
    FOR_SUBTREE (node, syntax->root) {
        if (node->role != NODE_NAME)
            continue;
        if (!node->symbol)
            node->symbol = look_up(syntax, node);
        note_write(node);
    }
}
