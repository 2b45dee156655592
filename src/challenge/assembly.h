/* Makes the text of an entry file by a variant's Assembly. solution.h is the way in. */
#pragma once

#include "base/bytes.h"
#include "challenge/challenge.h"

/* The code that a completion follows; "" if there is none. */
const char *assembly_opening(const Variant *variant);
/* A mask of the variant's scripts, which share the solution's imports and names. */
char *assembly_script_mask(const Variant *variant);
/* The preamble, and the stock imports that `code` or a script needs. */
GString *assembly_head(const Variant *variant, Span code);
GBytes *assemble_completion(const Variant *variant, Span completion);
/* Fits a whole program, a whole function or a body alone to the variant's prefix. */
GBytes *assemble_code(const Variant *variant, const char *code);
