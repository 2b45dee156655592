#include "grading/statistics.h"

#include <glib.h>
#include <math.h>

static double choose(unsigned n, unsigned k) {
    double ways = 1;
    for (unsigned i = 0; i < k; i++)
        ways = ways * ((double)n - i) / (i + 1);
    return ways;
}

static void test_pass_at_k_is_its_definition(void) {
    for (unsigned n = 1; n <= 30; n++)
        for (unsigned c = 0; c <= n; c++)
            for (unsigned k = 1; k <= n; k++)
                g_assert_cmpfloat_with_epsilon(pass_at_k(n, c, k),
                                               1 - choose(n - c, k) / choose(n, k), 1e-12);
}

static Estimate of_passes(size_t passed, size_t count) {
    g_autofree double *scores = g_new0(double, count);
    for (size_t i = 0; i < passed; i++)
        scores[i] = 1;
    return estimate_mean(scores, count);
}

static void test_pass_or_fail_gives_wilson(void) {
    Estimate some = of_passes(81, 263), none = of_passes(0, 20), all = of_passes(164, 164);
    g_assert_cmpfloat_with_epsilon(some.low, 0.2553, 1e-4);
    g_assert_cmpfloat_with_epsilon(some.high, 0.3662, 1e-4);
    g_assert_cmpfloat(none.low, ==, 0);
    g_assert_cmpfloat_with_epsilon(none.high, 0.1611, 1e-4);
    g_assert_cmpfloat_with_epsilon(all.low, 0.9771, 1e-4);
    g_assert_cmpfloat(all.high, ==, 1);
}

static double observe(GRand *random, double chance, unsigned samples) {
    unsigned passed = 0;
    for (unsigned i = 0; i < samples; i++)
        passed += g_rand_double(random) < chance;
    return pass_at_k(samples, passed, 1);
}

/* A task's chance is u^2 for one model and u for the other: means 1/3 and 1/2. */
static void test_intervals_cover_the_truth(void) {
    static const unsigned shapes[][2] = {{10, 1}, {10, 10}, {164, 1}, {164, 10}};
    enum {
        ROUNDS = 2000
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (size_t shape = 0; shape < G_N_ELEMENTS(shapes); shape++) {
        unsigned tasks = shapes[shape][0], samples = shapes[shape][1], means = 0, differences = 0;
        for (int round = 0; round < ROUNDS; round++) {
            double scores[164], changes[164];
            for (unsigned i = 0; i < tasks; i++) {
                double u = g_rand_double(random);
                scores[i] = observe(random, u * u, samples);
                changes[i] = observe(random, u, samples) - scores[i];
            }
            Estimate mean = estimate_mean(scores, tasks);
            Estimate difference = estimate_difference(changes, tasks);
            means += mean.low <= 1.0 / 3 && 1.0 / 3 <= mean.high;
            differences += difference.low <= 1.0 / 6 && 1.0 / 6 <= difference.high;
        }
        g_test_message("%u tasks, %u samples: %u and %u of %d", tasks, samples, means, differences,
                       ROUNDS);
        g_assert_cmpfloat(means, >=, 0.93 * ROUNDS);
        g_assert_cmpfloat(differences, >=, 0.93 * ROUNDS);
        if (tasks > 100)
            g_assert_cmpfloat(MAX(means, differences), <=, 0.975 * ROUNDS);
    }
}

static void test_p_values(void) {
    const double nine_to_one[] = {1, 1, 1, 1, 1, 1, 1, 1, 1, -1, 0, 0};
    g_assert_cmpfloat_with_epsilon(paired_p_value(nine_to_one, 12), 22.0 / 1024, 1e-12);
    g_assert_cmpfloat(paired_p_value((double[]){0, 0}, 2), ==, 1);
    g_assert_cmpfloat(paired_p_value((double[]){1, -1}, 2), ==, 1);
    g_assert_cmpfloat(paired_p_value((double[]){0.1, 0.2, 0.4, -0.1}, 4), ==, 6.0 / 16);
    /* Sizes that differ only slightly take the random path, and must agree with the exact one. */
    double exact[40], nearly[40];
    for (int i = 0; i < 40; i++)
        nearly[i] = (exact[i] = i < 26 ? 0.5 : -0.5) - 1e-7 * i;
    g_assert_cmpfloat_with_epsilon(paired_p_value(exact, 40), 0.0807, 1e-4);
    for (int i = 0; i < 26; i++)
        nearly[i] = 0.5 - 1e-4;
    g_assert_cmpfloat_with_epsilon(paired_p_value(nearly, 40), 0.0807, 0.006);
}

static void test_holm(void) {
    double values[] = {0.04, 0.01, 0.03, 0.6};
    const double expected[] = {0.09, 0.04, 0.09, 0.6};
    adjust_p_values(values, 4);
    for (size_t i = 0; i < 4; i++)
        g_assert_cmpfloat_with_epsilon(values[i], expected[i], 1e-12);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/statistics/pass-at-k", test_pass_at_k_is_its_definition);
    g_test_add_func("/statistics/wilson", test_pass_or_fail_gives_wilson);
    g_test_add_func("/statistics/coverage", test_intervals_cover_the_truth);
    g_test_add_func("/statistics/p-values", test_p_values);
    g_test_add_func("/statistics/holm", test_holm);
    return g_test_run();
}
