#include "grading/statistics.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>

#define Z 1.959963984540054 /* the normal quantile for 95% */
#define TOLERANCE 1e-9

enum {
    MOST_ENUMERATED = 16,
    RANDOM_ROUNDS = 1 << 15,
};

double pass_at_k(unsigned n, unsigned c, unsigned k) {
    if (k == 1)
        return (double)c / n;
    if (n - c < k)
        return 1;
    double all_fail = 1;
    for (unsigned i = n - c + 1; i <= n; i++)
        all_fail *= 1 - (double)k / i;
    return 1 - all_fail;
}

static double sum(const double *values, size_t count) {
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += values[i];
    return total;
}

static double squares_about(const double *values, size_t count, double centre) {
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += (values[i] - centre) * (values[i] - centre);
    return total;
}

/* Wilson's interval, for as many pass-or-fail tasks as would vary this much. A few imagined such
 * tasks keep a handful of similar scores from looking certain. */
Estimate estimate_mean(const double *scores, size_t count) {
    double n = (double)count, mean = sum(scores, count) / n, widest = mean * (1 - mean);
    double variance = (squares_about(scores, count, mean) + Z * Z * widest) / (n + Z * Z);
    if (variance > 0)
        n *= widest / variance;
    double centre = (mean + Z * Z / (2 * n)) / (1 + Z * Z / n);
    double half = Z * sqrt(widest / n + Z * Z / (4 * n * n)) / (1 + Z * Z / n);
    return (Estimate){mean, mean > 0 ? MAX(centre - half, 0) : 0,
                      mean < 1 ? MIN(centre + half, 1) : 1};
}

/* The root mean square of the differences that are not zero: 1 for pass-or-fail scores. */
static double typical_change(const double *differences, size_t count) {
    size_t changed = 0;
    for (size_t i = 0; i < count; i++)
        changed += fabs(differences[i]) >= TOLERANCE;
    return changed ? sqrt(squares_about(differences, count, 0) / (double)changed) : 1;
}

/* Student's interval, after adding one imagined gain and one loss of the typical size. */
Estimate estimate_difference(const double *differences, size_t count) {
    double total = sum(differences, count), n = (double)count + 2, centre = total / n;
    double size = typical_change(differences, count);
    double squares = squares_about(differences, count, centre) +
                     squares_about((double[]){-size, size}, 2, centre);
    double t = Z + (Z * Z * Z + Z) / (4 * (n - 1)); /* Student's quantile, to the first order */
    double half = t * sqrt(squares / (n * (n - 1))), mean = total / (double)count;
    return (Estimate){mean, MAX(MIN(centre - half, mean), -1), MIN(MAX(centre + half, mean), 1)};
}

/* The exact sign test, which for pass-or-fail scores is McNemar's. */
static double binomial_p_value(size_t fewer, size_t count) {
    double log_term = -(double)count * G_LN2, tail = 0;
    for (size_t i = 0; i <= fewer; i++) {
        tail += exp(log_term);
        log_term += log((double)(count - i) / (double)(i + 1));
    }
    return MIN(2 * tail, 1);
}

/* Tries every choice of signs if there are few, and a fixed random series of them otherwise. */
static double permutation_p_value(const double *values, size_t count) {
    bool exact = count <= MOST_ENUMERATED;
    unsigned rounds = exact ? 1U << count : RANDOM_ROUNDS, as_large = 0;
    double observed = fabs(sum(values, count));
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned round = 0; round < rounds; round++) {
        double total = 0;
        guint32 signs = round;
        for (size_t i = 0; i < count; i++, signs >>= 1) {
            if (!exact && i % 32 == 0)
                signs = g_rand_int(random);
            total += values[i] * (1 - 2 * (int)(signs & 1));
        }
        as_large += fabs(total) >= observed - TOLERANCE;
    }
    return exact ? (double)as_large / rounds : (as_large + 1.0) / (rounds + 1.0);
}

double paired_p_value(const double *differences, size_t count) {
    g_autofree double *changes = g_new0(double, count + 1);
    size_t changed = 0, gains = 0;
    bool same_size = true;
    for (size_t i = 0; i < count; i++) {
        if (fabs(differences[i]) < TOLERANCE)
            continue;
        changes[changed++] = differences[i];
        gains += differences[i] > 0;
        same_size &= fabs(fabs(differences[i]) - fabs(changes[0])) < TOLERANCE;
    }
    return same_size ? binomial_p_value(MIN(gains, changed - gains), changed)
                     : permutation_p_value(changes, changed);
}

void adjust_p_values(double *values, size_t count) {
    g_autofree double *raw = g_memdup2(values, count * sizeof *values);
    for (size_t i = 0; i < count; i++) {
        size_t not_smaller = 0;
        for (size_t j = 0; j < count; j++)
            not_smaller += raw[j] >= raw[i];
        for (size_t j = 0; j < count; j++)
            if (raw[j] >= raw[i])
                values[j] = MAX(values[j], MIN(raw[i] * (double)not_smaller, 1));
    }
}
