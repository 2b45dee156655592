#include "analysis/similarity.h"

static int by_hash(const void *a, const void *b) {
    uint32_t first = ((const Print *)a)->hash, second = ((const Print *)b)->hash;
    return (first > second) - (first < second);
}

/* As in one challenge's answers: a third of the runs are in nearly all, and a third in many. */
static GArray *invent_answer(GRand *random, unsigned size) {
    GArray *prints = g_array_new(FALSE, FALSE, sizeof(Print));
    for (unsigned i = 0; i < size; i++) {
        uint32_t hashes[] = {i, g_rand_int_range(random, 1000, 6000), g_rand_int(random)};
        Print print = {hashes[i % 3], i / 8 + 1, i / 8 + 1};
        g_array_append_val(prints, print);
    }
    g_array_sort(prints, by_hash);
    return prints;
}

static void test_a_copy_is_found_among_ten_thousand(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(SimilarityIndex) index = similarity_index_new();
    g_autoptr(GArray) original = invent_answer(random, 400);
    for (unsigned i = 0; i < 10000; i++) {
        g_autoptr(GArray) other = invent_answer(random, 400);
        similarity_index_add(index, i == 1234 ? original : other);
    }
    g_autofree char *stored = fingerprint_encode(original);
    g_autoptr(GArray) copy = fingerprint_decode(stored);
    g_test_timer_start();
    g_autoptr(GArray) found =
        similarity_index_match(index, similarity_index_add(index, copy), SIMILARITY_THRESHOLD);
    g_test_message("one answer against 10,000: %.1f ms", 1000 * g_test_timer_elapsed());
    g_assert_cmpuint(found->len, ==, 1);
    const Likeness *best = &g_array_index(found, Likeness, 0);
    g_assert_true(best->answer == 1234 && best->score == 100 && best->is_conclusive);
}

static void test_short_answers_are_inconclusive(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    g_autoptr(SimilarityIndex) index = similarity_index_new();
    g_autoptr(GArray) prints = invent_answer(random, SIMILARITY_LEAST_PRINTS - 1);
    similarity_index_add(index, prints);
    g_autoptr(GArray) found = similarity_index_match(index, similarity_index_add(index, prints), 0);
    g_assert_false(g_array_index(found, Likeness, 0).is_conclusive);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/similarity/a copy is found among ten thousand",
                    test_a_copy_is_found_among_ten_thousand);
    g_test_add_func("/similarity/short answers are inconclusive",
                    test_short_answers_are_inconclusive);
    return g_test_run();
}
