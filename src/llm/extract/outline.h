/* Source code as a list of its top-level parts. It tolerates code that does not compile. */
#pragma once

#include "base/bytes.h"
#include "runner/language.h"

typedef enum {
    PART_STATEMENT,
    PART_PACKAGE,
    PART_IMPORT,
    PART_DEFINITION, /* of a function or a type */
    PART_VARIABLE,
} PartKind;

typedef struct {
    PartKind kind;
    char *name;        /* what a definition or a variable is called, or NULL */
    char *text;        /* with the comments and blank lines before it */
    char *mask;        /* from its first token, with comments and literals blanked */
    GHashTable *words; /* each identifier in it, to its first place in the mask */
    bool dropped;
} Part;

/* Part. Their texts add up to the code. */
GPtrArray *outline(const Language *language, Span code);
bool part_mentions(const Part *part, const char *name);
/* Whether a definition reads a variable, as opposed to having a parameter or a local so named. */
bool part_reads(const Part *definition, const char *name);
/* Negative if more are closed than opened. */
int brackets_left_open(const char *mask);
/* Whether the language runs a file's top-level statements. */
bool language_is_scripted(const Language *language);
