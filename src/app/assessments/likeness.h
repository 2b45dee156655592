/* Compares an answer with all others to its challenge: every organisation's candidates', and
 * models'. Fingerprints are stored, and each server keeps an index of those of recently used
 * challenges. */
#pragma once

#include "app/service/call.h"

/* Harmless to repeat. */
void likeness_store(const char *challenge_id, const char *answer_id, const GArray *prints,
                    GError **error);
/* The API's SimilarityReport for a stored answer, or NULL if there is none. Only `in_full` does a
 * match have its code and lines. It may parse, so do not call it in a transaction. */
json_t *likeness_report(const json_t *assessment, const char *answer_id, bool in_full,
                        GError **error);
/* How often each model's first answer passed this version, in evaluations that the organisation or
 * an admin has run; with NULL, in all. */
json_t *model_baseline(const char *version_id, const char *organisation_id, GError **error);
