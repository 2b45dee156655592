/* What each way of reaching runners fills in. Its own struct starts with a Dispatcher. */
#pragma once

#include <stdatomic.h>

#include "dispatch/dispatch.h"

typedef struct {
    const char *mode;
    uint64_t (*submit)(Dispatcher *dispatcher, const Job *job, OutcomeHandler handler, void *data);
    void (*cancel)(Dispatcher *dispatcher, uint64_t id);
    /* Appends a card for each runner. Returns why no job can be run now, or NULL. */
    char *(*describe)(Dispatcher *dispatcher, json_t *runners);
    /* Ends every job, and releases all but the Dispatcher's own memory. */
    void (*stop)(Dispatcher *dispatcher);
    bool only_cases;
} Backend;

struct Dispatcher {
    const Backend *backend;
    atomic_uint slots;
    char *shortfalls;
};

Dispatcher *fleet_start(GError **error);
Dispatcher *judge0_start(GError **error);

/* A thread that takes no signal: handlers belong to the caller's threads. */
GThread *backend_thread(const char *name, GThreadFunc function, void *data);

/* Probes every language: {isolation, languages[]{name, toolchain, toolchain_id}}. */
json_t *dispatcher_survey(Dispatcher *dispatcher);
json_t *language_card(const char *name, const Outcome *probe);
/* One of the runners of dispatcher_health(), seen now. `survey` may be NULL. */
json_t *runner_card(const char *id, const char *host, unsigned slots, unsigned jobs,
                    const json_t *survey);
