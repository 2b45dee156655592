/* Puts the way a box ended into a verdict and words. */
#pragma once

#include "runner/verdict.h"
#include "sandbox/box.h"

/* A harness exits with this when its runtime's own heap, sized from the limit, is used up. */
enum {
    EXIT_OUT_OF_MEMORY = 137
};

typedef struct {
    Verdict verdict; /* ACCEPTED for exit status 0 */
    char message[128];
} Ending;

Ending ending_of(const BoxReport *report, const Limits *limits, bool harnessed);
