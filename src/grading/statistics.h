/* Scores and their uncertainty. The task is the unit throughout, since the samples of one task are
 * not independent. docs/evaluation.md has the methods. */
#pragma once

#include <stddef.h>

/* A mean and its 95% interval. */
typedef struct {
    double mean, low, high;
} Estimate;

/* The chance that at least one of k samples passes, from n >= k samples of which c passed. */
double pass_at_k(unsigned n, unsigned c, unsigned k);
/* Of at least one score between 0 and 1. */
Estimate estimate_mean(const double *scores, size_t count);
/* Of at least one difference between two scores of the same task. */
Estimate estimate_difference(const double *differences, size_t count);
/* Two-sided: the chance of so large a total, were each difference's sign a coin toss. */
double paired_p_value(const double *differences, size_t count);
/* Holm's correction, in place, for having made several comparisons. */
void adjust_p_values(double *values, size_t count);
