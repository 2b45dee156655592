/* What evhttp leaves open: limits on connections, on their pace, and on the memory that their
 * bodies hold. For the loop's thread. */
#pragma once

#include "http/request.h"

void clients_watch(struct evhttp *http);
/* The request has arrived whole, so the wait is now ours. */
void clients_note_request(Request *request);
/* Starts the time for taking a reply of this size, and for sending the next request. */
void clients_note_reply(const Request *request, size_t size);
/* Call it every second. */
void clients_sweep(void);
/* Bytes that have not been sent yet, to this client or, with NULL, to all. */
size_t clients_unsent(const Request *request);
