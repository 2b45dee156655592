/* This process's measurements, in Prometheus's text format. Any thread may record. */
#pragma once

#include <glib.h>

typedef enum {
    METRIC_COUNTER,
    METRIC_GAUGE,
    METRIC_HISTOGRAM, /* of seconds */
} MetricType;

/* Define each as a static constant. */
typedef struct {
    const char *name; /* after the metrics-prefix setting */
    MetricType type;
    const char *help;
    const char *labels[4];
} Metric;

/* Adds to a counter, sets a gauge, or observes. The labels' values follow; keep their number small.
 */
#define metric_record(metric, ...) metric_record_labelled(metric, METRIC_SPLIT(__VA_ARGS__, NULL))
#define METRIC_SPLIT(value, ...)             \
    (double)(value), (const char *const[]) { \
        __VA_ARGS__                          \
    }
void metric_record_labelled(const Metric *metric, double value, const char *const *labels);
/* Makes a metric appear before its first record. */
void metric_declare(const Metric *metric);
/* Sets each of a gauge's series to 0, before it is measured again. */
void metric_zero(const Metric *metric);
char *metrics_to_text(void);
