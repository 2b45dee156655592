/* A stored version of a challenge, ready to grade with. Versions never change, so they are cached,
 * and threads share them. */
#pragma once

#include <jansson.h>

#include "challenge/challenge.h"

typedef struct {
    char *id, *challenge_id;
    int64_t number;
    Challenge *challenge;
} Version;

/* It checks nobody's rights. */
Version *version_open(const char *id, GError **error);
void version_unref(Version *version);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Version, version_unref)

/* The variant in that language or, with NULL, the first; else ERROR_INPUT naming those it has. */
const Variant *version_variant(const Version *version, const char *language, GError **error);
/* All of it, as it was saved. */
json_t *version_definition(const char *id, GError **error);
/* Drops those that have not been used for a while. */
void versions_sweep(GError **error);
