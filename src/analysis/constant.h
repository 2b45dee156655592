/* Conditions whose value the source alone settles. */
#pragma once

#include "analysis/syntax.h"

typedef enum {
    TRUTH_UNKNOWN,
    TRUTH_NEVER,
    TRUTH_ALWAYS,
} Truth;

Truth condition_truth(const Node *condition);
/* Whether an expression uses a variable that is not a constant, or asks for input. */
bool expression_varies(const Node *expression);
bool same_tokens(const Node *a, const Node *b);
