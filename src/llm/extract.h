/* Finds the answer in a chat reply. docs/evaluation.md has the rules. */
#pragma once

#include "base/bytes.h"
#include "challenge/challenge.h"

/* The answer's code: a File list whose first is the entry file. NULL if the reply holds none. */
GPtrArray *extract_code(const Challenge *challenge, const Variant *variant, Span reply);
/* The same, assembled with the challenge's prompt into a solution. */
GPtrArray *extract_solution(const Challenge *challenge, const Variant *variant, Span reply);
/* The language that the reply's fences name first, among those of the challenge; or NULL. */
const Variant *extract_variant(const Challenge *challenge, const char *reply);
