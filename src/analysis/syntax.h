/* A source's syntax tree, in terms that all languages share. A confined process parses it. Comments
 * are not part of the tree, so nothing that reads it can be swayed by one. */
#pragma once

#include "base/bytes.h"
#include "runner/language.h"

typedef enum {
    NODE_OTHER,
    NODE_COMMENT,
    NODE_IMPORT,
    NODE_CLASS,
    NODE_FUNCTION,
    NODE_LAMBDA,
    NODE_BLOCK,
    NODE_IF,
    NODE_LOOP,
    NODE_SWITCH,
    NODE_CASE,
    NODE_TRY,
    NODE_CATCH,
    NODE_CLAUSE, /* else, finally, with: it holds statements and decides nothing */
    NODE_RETURN,
    NODE_THROW,
    NODE_JUMP,
    NODE_EMPTY,
    NODE_STATEMENT, /* an expression as a statement */
    NODE_DECLARATION,
    NODE_DECLARATOR,
    NODE_ASSIGNMENT,
    NODE_UPDATE,
    NODE_TERNARY,
    NODE_BINARY,
    NODE_UNARY,
    NODE_PARENTHESES,
    NODE_CALL,
    NODE_NEW,
    NODE_MEMBER,
    NODE_INDEX,
    NODE_NAME,
    NODE_STRING,
    NODE_NUMBER,
    NODE_BOOLEAN,
    NODE_NULL,
} NodeRole;

typedef struct Node Node;

/* A variable of one scope, or whatever has a name outside every function. */
typedef struct {
    Node *declaration; /* the name that first declares it; NULL for a library's */
    Node *scope;       /* NULL outside every function */
    Node *value;       /* what it was last given, if that is one expression */
    Node *function;    /* the last function of this name */
    unsigned writes;
    /* What live code does with it. */
    uint32_t read_until; /* a write before this byte may be read; 0 if it is never read */
    bool is_read_as_member, is_read_on_this;
    bool is_effect_known, has_effect; /* of `function` */
    uint32_t arities; /* a bit for each number of arguments that it is called with */
} Symbol;

/* Nodes lie in pre-order, so a subtree is the range from a node to its `stop`. */
struct Node {
    const char *type, *field; /* the grammar's own; `field` may be "" */
    const char *text;         /* of a token or a whole string; otherwise "" */
    NodeRole role;
    uint32_t start, end, line, end_line;
    Node *parent, *child, *next, *stop;
    Symbol *symbol; /* of a name */
    bool is_named;
    bool is_token; /* a leaf outside a string, or a string */
    bool declares, is_written;
    bool is_unreachable, is_live; /* see liveness.h */
};

#define FOR_CHILDREN(each, node) for (Node *each = (node)->child; each; each = each->next)
#define FOR_SUBTREE(each, node) for (Node *each = (Node *)(node); each < (node)->stop; each++)

typedef struct {
    const Language *language;
    GBytes *source;
    Node *root;
    bool has_errors;
    GArray *comments; /* Node, without links */
    GStringChunk *texts;
    GHashTable *symbols;
} Syntax;

/* A source that is too large, deep or slow to parse is ERROR_INPUT. Any thread may call it. */
Syntax *syntax_parse(const Language *language, GBytes *source, GError **error);
void syntax_free(Syntax *syntax);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Syntax, syntax_free)

bool syntax_is(const Syntax *syntax, const char *language);
/* What `name` means outside every function, or NULL if the source never uses it so. */
Symbol *syntax_global(const Syntax *syntax, const char *name);
/* For syntax_parse. */
NodeRole role_of_type(const char *type);
void syntax_resolve_names(Syntax *syntax);
