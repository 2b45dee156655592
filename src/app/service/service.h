/* The server without its HTTP: the store, the runner, the workers and the periodic jobs. */
#pragma once

#include "app/service/feature.h"

/* `url` is where people reach the server, without a slash at its end. */
bool service_start(const char *url, GError **error);
const char *service_url(void);
void service_seed(const Demo *demo, GError **error);
/* Takes no new tasks, and reports that it is not ready. */
void service_drain(void);
bool service_is_idle(void);
/* Hands unfinished tasks back. Unless `quiet`, threads may still be waiting for the runner. */
void service_stop(bool quiet);

char *service_metrics(GError **error);
json_t *service_health(const Call *call, GError **error);
json_t *service_readiness(const Call *call, GError **error);
json_t *service_runners(const Call *call, GError **error);
json_t *service_about(const Call *call, GError **error);
