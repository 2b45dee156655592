/* One HTTP request to a provider, and what came of it. The caller drives the transfer. */
#pragma once

#include <curl/curl.h>

#include "llm/events.h"
#include "llm/provider.h"

typedef struct {
    const Endpoint *endpoint;
    CURL *transfer;
    Draft draft;
    json_t *document; /* the last event, of a request without a body */
    EventReader *events;
    struct curl_slist *headers;
    bool too_large;
    char failure[CURL_ERROR_SIZE];
} Exchange;

typedef struct {
    FaultKind kind;
    double wait_seconds; /* as the service asked, or 0 */
    bool unreachable;    /* no connection was made */
    char *message;       /* without the key */
} Fault;

/* A POST of `body`, or a GET if that is NULL. */
Exchange *exchange_new(const Endpoint *endpoint, const ChatOptions *options, const char *path,
                       const json_t *body);
/* 0 until the response has begun. */
long exchange_status(const Exchange *exchange);
/* Call it when the transfer has ended. False, with `fault` filled in, unless the response is whole:
 * for a POST, the draft then has its finish reason. */
bool exchange_conclude(Exchange *exchange, CURLcode code, Fault *fault);
void exchange_free(Exchange *exchange);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Exchange, exchange_free)

void fault_clear(Fault *fault);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fault, fault_clear)
