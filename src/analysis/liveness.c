#include "analysis/liveness.h"

#include "analysis/constant.h"
#include "analysis/node.h"
#include "challenge/contract.h"

enum {
    MOST_PASSES = 64,
};

#define PURE_CALLS                                                                               \
    "trim strip lstrip rstrip trimStart trimEnd split partition toLowerCase toUpperCase lower "  \
    "upper length size len isEmpty isBlank empty equals contains includes indexOf find matches " \
    "test startsWith endsWith startswith endswith substring substr isdigit isspace strlen "      \
    "strcmp strchr getOrDefault valueOf str String toString TrimSpace Fields Split SplitN Cut "  \
    "ToLower Contains"
#define GROWING_CALLS "add append put push push_back insert set extend"
#define CONSUMING_CALLS                                                                       \
    "input next nextInt nextLong nextDouble nextLine nextToken read readLine readline scanf " \
    "getchar getline pop poll shift remove"
/* The runtime calls these, so the source need not. */
#define IMPLICIT_METHODS                                                                          \
    "constructor init compareTo compare equals hashCode toString run call iterator hasNext next " \
    "close apply accept test get Len Less Swap Push Pop String Error"

typedef struct {
    const Syntax *syntax;
    const char *entries;
    bool changed;
} Marking;

static void visit(Marking *marking, Node *node);

static void mark(Marking *marking, Node *node) {
    marking->changed |= !node->is_live;
    node->is_live = true;
}

/* A loop or a closure may read a value that is written further down. */
static uint32_t reach_of_read(const Node *name) {
    const Node *scope = name->symbol->scope;
    uint32_t reach = name->end;
    for (const Node *above = name->parent; above && above != scope; above = above->parent) {
        if (node_is_function(above) || word_in(above->type, "global_statement nonlocal_statement"))
            return UINT32_MAX;
        if (above->role == NODE_LOOP)
            reach = above->end;
    }
    return !scope ? UINT32_MAX : scope->role == NODE_LOOP ? scope->end : reach;
}

static void note_read(const Marking *marking, const Node *name) {
    Symbol *symbol = name->symbol;
    const Node *call =
        name->parent->role == NODE_CALL && call_name(name->parent) == name ? name->parent : NULL;
    symbol->arities |= call ? 1U << MIN(call_arity(call), 31) : UINT32_MAX;
    symbol->is_read_on_this |=
        node_is_member_name(name) && g_str_equal(name->parent->child->type, "this");
    if (node_is_member_name(name))
        symbol->is_read_as_member = true;
    else
        symbol->read_until = MAX(symbol->read_until, reach_of_read(name));
    Symbol *outer = word_in(name->parent->type, "global_statement")
                        ? syntax_global(marking->syntax, name->text)
                        : NULL;
    if (outer)
        outer->read_until = UINT32_MAX;
}

/* Marks an expression or a simple statement, and whatever it reads. */
static void use(Marking *marking, Node *node) {
    if (node->is_unreachable)
        return;
    bool is_new = !node->is_live;
    mark(marking, node);
    bool overwrites = node->declares || (node->is_written && node->parent->role != NODE_UPDATE &&
                                         g_str_equal(node_operator(node->parent), "="));
    if (is_new && node->role == NODE_NAME && !overwrites)
        note_read(marking, node);
    FOR_CHILDREN (child, node) {
        if (node->role == NODE_IMPORT)
            FOR_SUBTREE (part, child)
                part->is_live = true;
        else if (child->role == NODE_BLOCK)
            visit(marking, child);
        else
            use(marking, child);
    }
}

static bool is_read(const Symbol *symbol) {
    return symbol->read_until || symbol->is_read_as_member;
}

static bool is_entry(const Marking *marking, const Node *name) {
    return !marking->entries || word_in(name->text, marking->entries);
}

/* Through a reference or a named result, a write is seen where the name is not. */
static bool is_seen_elsewhere(const Symbol *symbol) {
    const Node *owner = symbol->declaration ? symbol->declaration->parent : NULL;
    return !owner || g_str_equal(owner->type, "reference_declarator") ||
           (owner->parent && g_str_equal(owner->parent->field, "result"));
}

static bool write_is_read(const Marking *marking, const Node *name) {
    const Symbol *symbol = name->symbol;
    if (g_str_equal(name->text, "_") && syntax_is(marking->syntax, "go"))
        return false;
    if (!symbol->scope)
        return is_read(symbol) || is_entry(marking, name) || !symbol->declaration;
    if (name->declares && !syntax_is(marking->syntax, "python"))
        return is_read(symbol);
    return symbol->read_until > name->end || is_seen_elsewhere(symbol);
}

/* A collection that this function has made: filling it matters only if something reads it. */
static bool is_unread_collection(const Node *name) {
    if (!node_has_role(name, NODE_NAME) || !name->symbol->scope || is_read(name->symbol))
        return false;
    const Node *value = name->symbol->writes == 1 ? name->symbol->value : NULL;
    return value && (word_in(value->type, "list dictionary array object composite_literal") ||
                     (value->role == NODE_NEW && !expression_varies(value)));
}

static bool has_side_effect(const Node *function) {
    FOR_SUBTREE (part, function) {
        const Node *target = node_without_parentheses(
            part->role == NODE_UPDATE ? node_named_child(part, 0) : node_field(part, "left"));
        bool writes = part->role == NODE_ASSIGNMENT || part->role == NODE_UPDATE;
        if (writes && !(node_has_role(target, NODE_NAME) && target->symbol->scope >= function &&
                        !is_seen_elsewhere(target->symbol)))
            return true;
        if (part->role == NODE_THROW || (part->role == NODE_CALL && !call_is(part, PURE_CALLS)) ||
            word_in(part->type, "<< >> assert_statement global_statement nonlocal_statement"))
            return true;
    }
    return false;
}

/* A call whose value is thrown away is presumed to be there for its effect, and others are not. */
static bool call_has_effect(const Node *call, bool stands_alone) {
    const Node *name = call_name(call);
    Symbol *own = name && name->symbol->function ? name->symbol : NULL;
    if (own && !own->is_effect_known)
        own->has_effect = has_side_effect(own->function);
    if (own) {
        own->is_effect_known = true;
        return own->has_effect;
    }
    if (call_is(call, GROWING_CALLS) && is_unread_collection(call_receiver(call)))
        return false;
    return stands_alone ? !call_is(call, PURE_CALLS) : call_is(call, CONSUMING_CALLS);
}

static bool assigns_elsewhere(const Node *node) {
    const Node *target =
        node->role == NODE_UPDATE ? node_named_child(node, 0) : node_field(node, "left");
    FOR_SUBTREE (part, target ? target : node)
        if (part->is_named && part->role != NODE_NAME && !strstr(part->type, "pattern") &&
            !g_str_equal(part->type, "expression_list"))
            return !is_unread_collection(node_named_child(part, 0));
    return false;
}

static bool is_argument(const Node *call, const Node *statement) {
    return node_ancestor(call, NODE_CALL) > statement;
}

/* Under the solve contract the answer is what is returned, so printing is only debugging. */
static bool is_debugging(const Marking *marking, const Node *statement) {
    if (!marking->entries || !word_in("solve", marking->entries) ||
        word_in("main", marking->entries))
        return false;
    const Node *name = statement;
    while (name < statement->stop && (name->role != NODE_NAME || g_str_equal(name->text, "std")))
        name++;
    if (name == statement->stop || name->symbol->declaration)
        return false;
    const Node *call = statement->child;
    return word_in(name->text, "print printf puts console cout cerr") ||
           (word_in(name->text, "System fmt") &&
            call_is(call, "print println printf Print Println Printf"));
}

static bool has_effect(const Marking *marking, const Node *statement) {
    const Node *whole = node_without_parentheses(node_named_child(statement, 0));
    bool is_expression = statement->role == NODE_STATEMENT &&
                         !node_has_role(whole, NODE_ASSIGNMENT) &&
                         !is_debugging(marking, statement);
    for (const Node *part = statement; part < statement->stop; part++) {
        if (part->is_unreachable || node_is_function(part))
            part = part->stop - 1;
        else if (part->role == NODE_NAME && part->is_written ? write_is_read(marking, part)
                 : part->role == NODE_CALL
                     ? call_has_effect(part, is_expression && !is_argument(part, statement))
                 : part->role == NODE_ASSIGNMENT || part->role == NODE_UPDATE
                     ? assigns_elsewhere(part)
                     : is_expression && word_in(part->type, "<< >> await yield delete new <-"))
            return true;
    }
    return false;
}

/* A label may name anything around the jump, so its function stands in for that. */
static const Node *jump_target(const Node *jump) {
    bool has_label = node_count_named(jump) > 0, breaks = g_str_has_prefix(jump->type, "break");
    const Node *above = jump->parent;
    while (above->parent && !node_is_function(above) &&
           (has_label || (above->role != NODE_LOOP && !(breaks && above->role == NODE_SWITCH))))
        above = above->parent;
    return above;
}

static bool is_needed(const Marking *marking, const Node *statement) {
    switch (statement->role) {
    case NODE_EMPTY:
        return false;
    case NODE_JUMP:
        return jump_target(statement)->is_live;
    case NODE_STATEMENT:
        /* The arms of Java's switch expressions are statements whose value is used. */
        return has_effect(marking, statement) ||
               (g_str_equal(statement->parent->type, "switch_rule") &&
                !node_is_statement(node_ancestor(statement, NODE_SWITCH)));
    case NODE_DECLARATION:
    case NODE_ASSIGNMENT:
    case NODE_UPDATE:
        return has_effect(marking, statement);
    default:
        return true;
    }
}

/* Java and C++ choose among functions of one name, and the number of arguments tells most apart. */
static bool arity_is_called(const Marking *marking, const Node *function, uint32_t arities) {
    const Node *parameters = node_parameters(function);
    if (!syntax_is(marking->syntax, "java cpp") || !parameters)
        return true;
    FOR_CHILDREN (parameter, parameters)
        if (!word_in(parameter->type, "( , ) formal_parameter parameter_declaration"))
            return true;
    return arities >> MIN(node_count_named(parameters), 31) & 1;
}

static bool is_called(const Marking *marking, const Node *function) {
    const Node *name = node_name(function), *class = node_ancestor(function, NODE_CLASS);
    if (!name || !marking->entries)
        return true;
    if (class && node_name(class) && node_name(class)->symbol == name->symbol)
        return !g_str_equal(name->text, CONTRACT_JAVA_CLASS) ||
               arity_is_called(marking, function, name->symbol->arities | 1U);
    if (word_in(name->text, marking->entries))
        return !g_str_equal(name->text, "solve") ||
               arity_is_called(marking, function, name->symbol->arities | 1U << 1);
    /* Only the contract's caller has an object of this class, so `text.trim()` is not its `trim`.
     */
    const Node *owner = node_name(class);
    if (owner && g_str_equal(owner->text, CONTRACT_JAVA_CLASS) && !is_read(owner->symbol) &&
        !node_function(function))
        return (name->symbol->read_until || name->symbol->is_read_on_this) &&
               arity_is_called(marking, function, name->symbol->arities);
    bool is_method = class || node_field(function, "receiver");
    if (word_in(name->text, is_method ? IMPLICIT_METHODS : "init") ||
        (is_method && g_str_has_prefix(name->text, "__")))
        return true;
    return (is_method ? is_read(name->symbol) : name->symbol->read_until > 0) &&
           arity_is_called(marking, function, name->symbol->arities);
}

static bool is_used_class(const Marking *marking, const Node *class) {
    const Node *name = node_name(class);
    if (!name || !name->declares || is_entry(marking, name) || is_read(name->symbol))
        return true;
    FOR_SUBTREE (part, class)
        if (part->declares && g_str_equal(part->text, "main") && is_entry(marking, part))
            return true;
    return false;
}

/* As in `while (scanf(...) == 1)`, or a loop that leaves its counter for later. */
static bool header_has_effect(const Node *header, const Node *owner) {
    for (const Node *part = header; part < header->stop; part++) {
        if (part->role == NODE_CALL && call_has_effect(part, false))
            return true;
        if (part->role == NODE_NAME && part->is_written && part->symbol->scope != owner &&
            part->symbol->read_until > owner->end && (!part->declares || part->symbol->writes == 1))
            return true;
    }
    return false;
}

/* Backwards, so that one pass follows a chain of values to its start. */
static void visit_compound(Marking *marking, Node *node) {
    g_autoptr(GPtrArray) children = g_ptr_array_new();
    FOR_CHILDREN (child, node)
        g_ptr_array_add(children, child);
    bool is_kept = node->parent && node->parent->is_live &&
                   (node->role == NODE_CATCH || node->role == NODE_CASE ||
                    (node->role == NODE_BLOCK && !node_is_compound(node->parent)));
    bool is_live = node->is_live || is_kept;
    for (unsigned i = children->len; i-- > 0;) {
        Node *child = children->pdata[i];
        if (!node_is_statement(child)) {
            is_live = is_live || header_has_effect(child, node);
        } else if (child->role != NODE_CATCH || node->is_live) {
            visit(marking, child);
            is_live = is_live || child->is_live;
        }
    }
    if (!is_live)
        return;
    mark(marking, node);
    FOR_CHILDREN (child, node)
        if (!node_is_statement(child))
            use(marking, child);
}

static void visit(Marking *marking, Node *node) {
    if (node->is_unreachable)
        return;
    if (node_is_compound(node))
        visit_compound(marking, node);
    else if (node->is_live || (node->role == NODE_FUNCTION ? is_called(marking, node)
                               : node->role == NODE_CLASS  ? is_used_class(marking, node)
                                                           : is_needed(marking, node)))
        use(marking, node);
}

void syntax_mark_live(Syntax *syntax, const char *entries) {
    syntax_mark_unreachable(syntax);
    Marking marking = {syntax, entries, true};
    syntax->root->is_live = true;
    for (unsigned pass = 0; marking.changed && pass < MOST_PASSES; pass++) {
        marking.changed = false;
        visit(&marking, syntax->root);
    }
}

bool node_starts_dead_code(const Node *node) {
    return !node->is_live && node_is_statement(node) && node->parent->is_live &&
           node->role != NODE_EMPTY && node_count_named(node) > 0;
}
