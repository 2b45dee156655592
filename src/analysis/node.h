/* Questions about a node that hold in every language. Each accepts NULL. */
#pragma once

#include "analysis/syntax.h"

/* Whether `word` is one of `words`, which are separated by spaces. */
bool word_in(const char *word, const char *words);

bool node_has_role(const Node *node, NodeRole role);
bool node_is_function(const Node *node); /* with or without a name */
/* A block, or a statement that holds others. */
bool node_is_compound(const Node *node);
/* Whether it stands where a statement or a member of a class does. */
bool node_is_statement(const Node *node);
bool node_is_literal(const Node *node);
/* A name after a dot. */
bool node_is_member_name(const Node *node);

/* The first child in one of these fields. */
Node *node_field(const Node *node, const char *fields);
Node *node_named_child(const Node *node, unsigned index);
unsigned node_count_named(const Node *node);
Node *node_without_parentheses(const Node *node);
Node *node_ancestor(const Node *node, NodeRole role);
/* The nearest function or lambda around it. */
Node *node_function(const Node *node);
/* The name that a function or a class declares. */
Node *node_name(const Node *node);
Node *node_parameters(const Node *function);
Node *node_condition(const Node *node);
const char *node_operator(const Node *node); /* "" if it has none */

/* `split` in `line.split(";")`. */
Node *call_name(const Node *call);
/* `line` in the same. */
Node *call_receiver(const Node *call);
unsigned call_arity(const Node *call);
bool call_is(const Node *call, const char *names);
/* A string's text without its quotes. */
char *string_content(const Node *string);
