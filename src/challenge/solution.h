/* Makes a solution's files: a File list whose first is the entry file. The caller owns the list. */
#pragma once

#include "base/bytes.h"
#include "challenge/challenge.h"
#include "challenge/tree.h"

/* A sample's `completion` or `generation`: it continues the variant's prefix, by the suite's own
 * rules and with no repair, so that published scores reproduce. With no prefix it is a whole file.
 */
GPtrArray *solution_from_completion(const Variant *variant, Span completion);

/* A sample's `solution`, or the code of a chat reply. With no prefix it is taken as it is.
 * Otherwise it may be a whole program; a whole function or method, which gains the prefix's
 * imports, helpers, class and package; or a body alone, which is indented and closed as the prefix
 * needs. */
GPtrArray *solution_from_code(const Variant *variant, Span code);

/* Sets "code", and "other_files" if it has any. `solution` may be NULL. */
void solution_to_json(const GPtrArray *solution, json_t *object);

/* Whether `code` defines the variant's entry point; false if it has none. */
bool code_defines_entry_point(const Variant *variant, Span code);

/* A user's file or folder. Sets `variant` to the challenge's variant in its language. */
GPtrArray *solution_read(const Challenge *challenge, const char *path, const Variant **variant,
                         GError **error);

/* For importers; faults are kept as in tree.h. The solution `name` in a tree: a file or a folder.
 */
GPtrArray *solution_from_tree(const Variant *variant, const Tree *tree, const char *name,
                              GError **error);
/* The language of a folder's source files, or NULL if it has none that assay knows. */
const Language *language_of_tree(const Tree *tree);
/* The same for a program that answers no variant, such as a checker. */
GPtrArray *program_from_tree(const Language *language, const Tree *tree, const char *name,
                             GError **error);
/* What the starter and the reference define, and so a script may expect of any solution. */
GStrv names_defined_by_answers(const Challenge *challenge, const Language *language);
