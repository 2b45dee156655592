/* What a part of the product has the server do besides answering requests. Each part is a row in
 * the table in service.c; every field may be NULL. */
#pragma once

#include "app/service/queue.h"

typedef struct {
    Actor actors[ROLE_COUNT]; /* all of one organisation */
} Demo;

typedef struct {
    const TaskKind *tasks[4];
    /* Once, when the store is open and the runner has started. Servers may start at once. */
    void (*start)(GError **error);
    /* Every second, on every server at once. It must be quick: queue what is not. */
    void (*sweep)(GError **error);
    /* Every minute: drops a bounded number of the raw runs that are older than the retention. */
    void (*expire)(int64_t before_ms, GError **error);
    /* Sets gauges, before /metrics is answered. */
    void (*measure)(GError **error);
    /* Fills a new demo store, in the table's order. The runner and the queue are at work. */
    void (*seed)(const Demo *demo, GError **error);
} Feature;

extern const Feature accounts_feature, judge0_feature, catalog_feature, submissions_feature,
    assessments_feature;
