/* Server-sent events. A stream is its route's use case, asked again when what it shows may have
 * changed; so it checks access each time, and shows what any server has stored. */
#pragma once

#include "http/request.h"

void streams_start(struct event_base *base);
/* Takes a request for a live route, once it has its first answer. For the loop's thread. */
void stream_open(Request *request);
/* Ends them all; their clients connect again. */
void streams_stop(void);
