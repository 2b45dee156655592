/* Challenges from one source, whose format is recognised by its content. */
#pragma once

#include "challenge/challenge.h"

typedef struct {
    char *name;            /* for people: "HumanEval", "examples" */
    char *path;            /* the file or folder that was read; keep it from every box */
    GPtrArray *challenges; /* Challenge, in the source's order */
    GPtrArray *skipped;    /* Skipped: challenges that assay cannot judge */
    GHashTable *by_id;
} Suite;

/* `source` is a challenge folder, a folder or archive of them, a file of records, or the name of a
 * public suite, which is downloaded once. A suite with no challenge to judge is an error. */
Suite *suite_load(const char *source, GError **error);
/* For a file whose own name means nothing. */
Suite *suite_load_as(const char *source, const char *name, GError **error);
/* By id. MBPP also answers to "Mbpp/2" for "2". NULL if there is none. */
const Challenge *suite_find(const Suite *suite, const char *id);
/* Why the challenge with this id was skipped, or NULL if it was not. */
const char *suite_skip_reason(const Suite *suite, const char *id);
void suite_free(Suite *suite);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Suite, suite_free)
