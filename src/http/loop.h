/* The one thread that does I/O, and the workers that do the rest. */
#pragma once

#include <event2/event.h>

#include "http/request.h"

struct event_base *loop_open(void);
/* From any thread: has the loop's thread call the function. */
void loop_post(void (*function)(void *data), void *data);
/* Has a worker answer the request, and then the loop's thread call `then`. */
void loop_answer(Request *request, void (*then)(void *request));
/* Requests that are with a worker or wait for one. */
unsigned loop_unanswered(void);
