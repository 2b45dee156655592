/* Just enough reading of source code to find declarations and blocks. */
#pragma once

#include "base/bytes.h"
#include "runner/language.h"

/* A terminated copy of the same length in which comments, the insides of literals and NUL are
 * spaces. Line ends stay, so an offset or a line means the same in both. */
char *source_mask(const Language *language, Span code);
char *source_mask_text(const Language *language, const char *code);

/* A function, a method or a variable at the margin. */
typedef struct {
    char *name;
    size_t start;
    int depth; /* of braces around it */
} Definition;

/* Definition, in order. All of the functions below read a mask. */
GPtrArray *source_definitions(const Language *language, const char *mask);
/* The least nested one of that name, or NULL. */
const Definition *definitions_find(const GPtrArray *definitions, const char *name);
/* The braces that the first `size` bytes leave open. */
int source_depth(const char *mask, size_t size);
/* The offset after the line that closes the statement at `start`, in a language with braces. */
size_t source_statement_end(const char *mask, size_t start);
/* Where `word` first occurs other than in a longer name or as a member, or NULL. */
const char *source_mention(const char *mask, const char *word);
/* As pattern_matches. */
bool source_matches(const char *mask, const char *pattern);
bool language_is(const Language *language, const char *name);
