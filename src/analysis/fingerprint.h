/* What is left of a solution when names, layout, comments and dead code are gone: the hashes of its
 * short runs of tokens. They are a set, so the order of its parts does not matter either. */
#pragma once

#include <jansson.h>

#include "analysis/syntax.h"

typedef struct {
    uint32_t hash;
    uint16_t line, end_line;
} Print;

/* Print, sorted by hash, each hash once for each time that it occurs. The tree must have been
 * marked by syntax_mark_live. */
GArray *fingerprint_of(const Syntax *syntax);
/* Removes what `starter` has too. */
void fingerprint_subtract(GArray *prints, const GArray *starter);
/* For storing. Text that is not an encoding decodes to some harmless prints. */
char *fingerprint_encode(const GArray *prints);
GArray *fingerprint_decode(const char *text);

/* The stretches that both have, in the order of `a`: [{a: [first, last], b: [first, last]}] in
 * lines. */
json_t *fingerprint_matches(const GArray *a, const GArray *b);
