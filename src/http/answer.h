/* Works out the reply to a request, on a worker's thread. */
#pragma once

#include "http/request.h"

/* Sets the status, the headers and the reply. For a live route it is called for each event. */
void answer(Request *request);
/* Writes the request's line of the log, and counts it. */
void answer_record(const Request *request);
