/* What the function-level benchmarks share: one language, a prefix to continue, and one script. */
#pragma once

#include "challenge/formats/format.h"

typedef struct {
    const char *id;
    const Language *language;
    const char *prefix;      /* may be NULL */
    const char *entry_point; /* NULL: the last function that the prefix defines */
    const char *script;
    const char *example; /* a script that may be shown, or NULL */
    int seconds;
} Benchmark;

/* Sets `variant`, whose assembly the importer then fills in. */
Challenge *benchmark_new(const Benchmark *benchmark, Variant **variant);
/* Once the assembly is known: adds an empty solution, which must fail, and the reference
 * completion unless it is NULL. */
void benchmark_add_answers(Challenge *challenge, const char *reference);
/* The language of that name. If assay has none, the task is listed as skipped. */
const Language *benchmark_language(Suite *suite, const char *id, const char *name);
/* The record's id, from a field that holds text or an integer; "" after a fault. */
char *benchmark_id(const Fields *record, const char *key);
/* Whether the record has all of these keys, which are separated by spaces. */
bool record_has(const json_t *record, const char *keys);
/* The last function that a prefix defines, or NULL. */
char *prefix_entry_point(const Language *language, const char *prefix);
