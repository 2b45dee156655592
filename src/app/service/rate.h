/* Limits on how often something may happen in a minute, over all servers. */
#pragma once

#include "app/service/call.h"

/* Counts one use by `who` of `what`, and is ERROR_RATE past `most`. */
bool rate_take(const char *what, const char *who, int64_t most, GError **error);
/* For a request that makes the runner or a provider work. */
bool rate_take_work(const Actor *actor, GError **error);
/* Until the counts start again. */
int rate_seconds_left(void);
void rate_sweep(GError **error);
