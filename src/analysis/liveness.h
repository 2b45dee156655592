/* Finds the code that can affect what a solution does. As in a compiler, marking starts from the
 * entry points and from statements with an effect, and spreads to whatever they use. What stays
 * unmarked is dead: it cannot be reached, is never called, or makes a value that nothing reads. */
#pragma once

#include "analysis/syntax.h"

/* Sets `is_live` on nodes, once for each tree. `entries` names the functions and classes that are
 * called from outside, between spaces; with NULL, every function is. */
void syntax_mark_live(Syntax *syntax, const char *entries);
/* Whether it is dead and the outermost part of a dead stretch. */
bool node_starts_dead_code(const Node *node);
/* The first step of syntax_mark_live. */
void syntax_mark_unreachable(const Syntax *syntax);
