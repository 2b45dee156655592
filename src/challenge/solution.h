/* Makes a solution's files: a File list whose first is the entry file. The caller owns the list. */
#pragma once

#include "base/bytes.h"
#include "challenge/challenge.h"

/* A sample's `completion` or `generation`: it continues the variant's prefix, by the suite's own
 * rules and with no repair, so that published scores reproduce. With no prefix it is a whole file.
 */
GPtrArray *solution_from_completion(const Variant *variant, Span completion);

/* A sample's `solution`, or the code of a chat reply. With no prefix it is taken as it is.
 * Otherwise it may be a whole program; a whole function or method, which gains the prefix's
 * imports, helpers, class and package; or a body alone, which is indented and closed as the prefix
 * needs. */
GPtrArray *solution_from_code(const Variant *variant, Span code);

/* Whether `code` defines the variant's entry point; false if it has none. */
bool code_defines_entry_point(const Variant *variant, Span code);

/* A user's file or folder. Sets `variant` to the challenge's variant in its language. */
GPtrArray *solution_read(const Challenge *challenge, const char *path, const Variant **variant,
                         GError **error);
