/* Removes the usage example from an answer, so that it cannot decide the verdict. */
#pragma once

#include "challenge/challenge.h"
#include "llm/extract/outline.h"

/* Marks as dropped the Parts that only demonstrate or test the code. `wanted` is the set of names
 * that the challenge's tests use, as far as they are known. */
void drop_examples(GPtrArray *parts, const Language *language, TestKind kind, GHashTable *wanted);
