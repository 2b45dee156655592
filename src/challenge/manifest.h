/* The keys that challenge.yaml and assay's own records share. */
#pragma once

#include "challenge/challenge.h"
#include "challenge/fields.h"

#define MANIFEST_KEYS "format, title, tags, kind, limits, weights, checker, contract"

enum {
    MOST_WEIGHT = 1000000,
    MOST_SECONDS = 3600,
};

/* Sets `kind` if the key is there. */
void manifest_read_kind(const Fields *manifest, TestKind *kind);
/* Changes the limits that the "limits" map of `owner` names. */
void manifest_read_limits(const Fields *owner, Limits *limits);
/* Reads all but a checker's files, and applies limits and weights to the tests already added. */
void manifest_apply(const Fields *manifest, Challenge *challenge);
/* Refuses a challenge in which no test could earn a score. */
void manifest_check_weights(const Fields *manifest, const Challenge *challenge);
/* Whether a pattern matches a case or a script, as NAME or as visible/NAME or hidden/NAME. */
bool test_matches(const Test *test, const char *pattern);
