/* The parsers that we wrote, each as a function of any bytes. `scripts/fuzz` drives them with
 * libFuzzer, and tests/unit/fuzz_test.c with seeded changes. */
#pragma once

#include "base/bytes.h"

typedef struct {
    const char *name;
    bool (*parse)(Span input); /* whether it made sense of them */
    const char *const *seeds;  /* inputs that do */
} FuzzTarget;

/* Ends with a row that has no name. */
extern const FuzzTarget fuzz_targets[];
