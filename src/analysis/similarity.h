/* An inverted index of fingerprints. A run of tokens weighs less the more answers have it, so
 * templates and idioms count for little. One thread at a time may use an index. */
#pragma once

#include "analysis/fingerprint.h"

enum {
    SIMILARITY_THRESHOLD = 17, /* worth a look; docs/similarity.md says how it was chosen */
    SIMILARITY_STRONG = 50,    /* seldom innocent */
    SIMILARITY_LEAST_PRINTS = 30,
};

typedef struct SimilarityIndex SimilarityIndex;

typedef struct {
    unsigned answer;    /* answers are numbered from 0, as they are added */
    double score;       /* 0 to 100 */
    bool is_conclusive; /* false if either is so short that honest answers would match too */
} Likeness;

SimilarityIndex *similarity_index_new(void);
unsigned similarity_index_add(SimilarityIndex *index, const GArray *prints);
/* Likeness: the other answers that score `least` or more against this one, the best first. */
GArray *similarity_index_match(SimilarityIndex *index, unsigned answer, double least);
bool similarity_is_conclusive(const SimilarityIndex *index, unsigned answer);
void similarity_index_free(SimilarityIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimilarityIndex, similarity_index_free)
