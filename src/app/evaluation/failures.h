/* Why samples failed, grouped by cause, in bounded memory. */
#pragma once

#include <glib.h>
#include <jansson.h>

#include "runner/verdict.h"

enum {
    EXAMPLES_PER_GROUP = 3,
    FAILURES_LISTED_SINGLY = 20,
};

/* The names are borrowed. */
typedef struct {
    const char *challenge, *language;
    size_t order;
} FailedSample;

typedef struct {
    Verdict verdict;
    char *cause; /* of the first example */
    unsigned count;
    FailedSample examples[EXAMPLES_PER_GROUP]; /* the earliest tasks; unused ones are empty */
} FailureGroup;

typedef struct {
    unsigned count;
    GPtrArray *groups; /* FailureGroup, the largest first once sorted */
    GPtrArray *singly; /* a group for each distinct failure, while they are few */
    GHashTable *by_shape;
} Failures;

/* One line that says why a result, or one of its repairs, failed. */
char *failure_cause(const json_t *attempt, bool truncated);

Failures *failures_new(void);
void failures_add(Failures *failures, Verdict verdict, const char *cause,
                  const FailedSample *sample);
void failures_sort(Failures *failures);
/* Each failure if there are few, and else the groups. */
const GPtrArray *failures_to_show(const Failures *failures);
void failures_free(Failures *failures);
