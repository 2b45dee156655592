#include "analysis/similarity.h"

#include <math.h>

#include "base/list.h"

typedef struct {
    GArray *terms; /* unsigned: a place in `postings` for each distinct hash */
    double weight;
} Entry;

struct SimilarityIndex {
    GHashTable *term_of_hash; /* to the term, plus 1 */
    GPtrArray *postings;      /* for each term, a GArray of the answers that have it */
    GArray *counts;           /* unsigned: their lengths, close together for speed */
    GPtrArray *entries;
    unsigned weighed; /* the number of entries when their weights were worked out */
};

static void entry_free(void *data) {
    Entry *entry = data;
    g_array_unref(entry->terms);
    g_free(entry);
}

static GArray *numbers_new(void) {
    return g_array_new(FALSE, TRUE, sizeof(unsigned));
}

SimilarityIndex *similarity_index_new(void) {
    SimilarityIndex *index = g_new0(SimilarityIndex, 1);
    *index = (SimilarityIndex){g_hash_table_new(NULL, NULL),
                               g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                               numbers_new(), g_ptr_array_new_with_free_func(entry_free)};
    return index;
}

void similarity_index_free(SimilarityIndex *index) {
    if (!index)
        return;
    g_hash_table_unref(index->term_of_hash);
    g_ptr_array_unref(index->postings);
    g_array_unref(index->counts);
    g_ptr_array_unref(index->entries);
    g_free(index);
}

static unsigned term_of(SimilarityIndex *index, uint32_t hash) {
    void *key = GUINT_TO_POINTER(hash);
    unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(index->term_of_hash, key));
    if (!number) {
        g_ptr_array_add(index->postings, numbers_new());
        number = index->postings->len;
        g_array_set_size(index->counts, number);
        g_hash_table_insert(index->term_of_hash, key, GUINT_TO_POINTER(number));
    }
    return number - 1;
}

unsigned similarity_index_add(SimilarityIndex *index, const GArray *prints) {
    unsigned answer = index->entries->len;
    Entry *entry = g_new0(Entry, 1);
    entry->terms = numbers_new();
    for (unsigned i = 0; i < prints->len; i++) {
        uint32_t hash = g_array_index(prints, Print, i).hash;
        if (i > 0 && hash == g_array_index(prints, Print, i - 1).hash)
            continue;
        unsigned term = term_of(index, hash);
        g_array_append_val(entry->terms, term);
        g_array_append_val((GArray *)index->postings->pdata[term], answer);
        g_array_index(index->counts, unsigned, term)++;
    }
    g_ptr_array_add(index->entries, entry);
    return answer;
}

/* 1 for a run that only a pair has, and a half once another fiftieth of all answers have it. */
static double weight_of(const SimilarityIndex *index, unsigned term) {
    unsigned count = g_array_index(index->counts, unsigned, term);
    double scale = MAX(index->entries->len / 50.0, 2);
    return count <= 2 ? 1 : scale / (scale + count - 2);
}

static void weigh_entries(SimilarityIndex *index) {
    g_autofree float *weights = g_new(float, index->counts->len + 1);
    for (unsigned term = 0; term < index->counts->len; term++)
        weights[term] = (float)weight_of(index, term);
    FOR_EACH (Entry, entry, index->entries) {
        double sum = 0;
        for (unsigned i = 0; i < entry->terms->len; i++)
            sum += weights[g_array_index(entry->terms, unsigned, i)];
        entry->weight = sum;
    }
    index->weighed = index->entries->len;
}

bool similarity_is_conclusive(const SimilarityIndex *index, unsigned answer) {
    const Entry *entry = index->entries->pdata[answer];
    return entry->terms->len >= SIMILARITY_LEAST_PRINTS;
}

/* Mostly the share of the smaller answer, so that padding a copy hides little. */
static double score_of(double shared, double one, double other) {
    double smaller = MIN(one, other), larger = MAX(one, other);
    return MIN(round(1000 * shared / (smaller * sqrt(sqrt(larger / smaller)))) / 10, 100);
}

static int best_first(const void *a, const void *b) {
    const Likeness *first = a, *second = b;
    if (first->score != second->score)
        return first->score > second->score ? -1 : 1;
    return first->answer < second->answer ? -1 : 1;
}

GArray *similarity_index_match(SimilarityIndex *index, unsigned answer, double least) {
    if (index->weighed != index->entries->len)
        weigh_entries(index);
    const Entry *own = index->entries->pdata[answer];
    g_autofree double *shared = g_new0(double, index->entries->len);
    for (unsigned i = 0; i < own->terms->len; i++) {
        unsigned term = g_array_index(own->terms, unsigned, i);
        const GArray *others = index->postings->pdata[term];
        double weight = weight_of(index, term);
        for (unsigned j = 0; j < others->len; j++)
            shared[g_array_index(others, unsigned, j)] += weight;
    }
    GArray *found = g_array_new(FALSE, FALSE, sizeof(Likeness));
    for (unsigned other = 0; other < index->entries->len; other++) {
        if (other == answer || shared[other] == 0)
            continue;
        const Entry *entry = index->entries->pdata[other];
        Likeness likeness = {other, score_of(shared[other], own->weight, entry->weight),
                             similarity_is_conclusive(index, answer) &&
                                 similarity_is_conclusive(index, other)};
        if (likeness.score >= least)
            g_array_append_val(found, likeness);
    }
    g_array_sort(found, best_first);
    return found;
}
