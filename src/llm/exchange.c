#include "llm/exchange.h"

#include <math.h>
#include <string.h>
#include <time.h>

#include "base/json.h"
#include "base/list.h"
#include "base/settings.h"

enum {
    CONNECT_SECONDS = 20,
    GET_SECONDS = 30,
    MOST_TEXT_BYTES = 4 << 20,
    MOST_MESSAGE_CHARACTERS = 400,
};

static bool is_success(long status) {
    return status >= 200 && status < 300;
}

long exchange_status(const Exchange *exchange) {
    long status = 0;
    curl_easy_getinfo(exchange->transfer, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

static void on_event(json_t *event, bool is_error, void *data) {
    Exchange *exchange = data;
    Draft *draft = &exchange->draft;
    if (draft->error)
        return;
    if (is_error || json_at(event, "error") || json_text_is(event, "type", "error") ||
        !is_success(exchange_status(exchange)))
        draft->error = json_incref(event);
    else if (exchange->document)
        json_object_update(exchange->document, event);
    else
        exchange->endpoint->provider->read_event(draft, event);
}

static size_t on_data(char *chunk, G_GNUC_UNUSED size_t one, size_t size, void *data) {
    Exchange *exchange = data;
    exchange->too_large =
        !events_feed(exchange->events, chunk, size) ||
        exchange->draft.text->len + exchange->draft.refusal->len > MOST_TEXT_BYTES;
    return exchange->too_large ? 0 : size;
}

static struct curl_slist *make_headers(const Endpoint *endpoint, const ChatOptions *options) {
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    headers_add(lines, "Content-Type: ", "application/json");
    headers_add(lines, "Expect:", "");
    if (endpoint->provider->add_headers)
        endpoint->provider->add_headers(endpoint, options, lines);
    else
        headers_add(lines, "Authorization: Bearer ", endpoint->key);
    struct curl_slist *headers = NULL;
    FOR_EACH (char, line, lines)
        headers = curl_slist_append(headers, line);
    return headers;
}

/* A query in the base, such as Azure's api-version, stays after the path. */
static char *make_url(const char *base, const char *path) {
    const char *query = strchr(base, '?');
    if (!query)
        return g_strconcat(base, path, NULL);
    return g_strdup_printf("%.*s%s%c%s", (int)(query - base), base, path,
                           strchr(path, '?') ? '&' : '?', query + 1);
}

Exchange *exchange_new(const Endpoint *endpoint, const ChatOptions *options, const char *path,
                       const json_t *body) {
    Exchange *exchange = g_new0(Exchange, 1);
    exchange->endpoint = endpoint;
    exchange->draft = (Draft){g_string_new(NULL), g_string_new(NULL)};
    exchange->document = body ? NULL : json_object();
    exchange->events = events_new(on_event, exchange);
    exchange->headers = make_headers(endpoint, options);
    g_autofree char *url = make_url(endpoint->base, path);
    double seconds = body ? setting_number("request-timeout") : GET_SECONDS;
    /* Redirects are not followed: they would carry the key elsewhere. */
    CURL *transfer = exchange->transfer = curl_easy_init();
    curl_easy_setopt(transfer, CURLOPT_URL, url);
    curl_easy_setopt(transfer, CURLOPT_HTTPHEADER, exchange->headers);
    curl_easy_setopt(transfer, CURLOPT_USERAGENT, "assay/" ASSAY_VERSION);
    curl_easy_setopt(transfer, CURLOPT_WRITEFUNCTION, on_data);
    curl_easy_setopt(transfer, CURLOPT_WRITEDATA, exchange);
    curl_easy_setopt(transfer, CURLOPT_ERRORBUFFER, exchange->failure);
    curl_easy_setopt(transfer, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(transfer, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(transfer, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(transfer, CURLOPT_TIMEOUT_MS, (long)(seconds * 1000));
    if (body) {
        g_autofree char *text = json_dumps(body, JSON_COMPACT | JSON_REAL_PRECISION(15));
        curl_easy_setopt(transfer, CURLOPT_COPYPOSTFIELDS, text);
    }
    return exchange;
}

static const char *header(const Exchange *exchange, const char *name) {
    struct curl_header *found;
    return curl_easy_header(exchange->transfer, name, 0, CURLH_HEADER, -1, &found) == CURLHE_OK
               ? found->value
               : NULL;
}

static bool parse_number(const char *text, double *number) {
    char *end = NULL;
    *number = text ? g_ascii_strtod(text, &end) : 0;
    return end != text && !*end && isfinite(*number);
}

static double wait_from_headers(const Exchange *exchange) {
    double number;
    if (parse_number(header(exchange, "retry-after-ms"), &number))
        return number / 1000;
    const char *after = header(exchange, "retry-after");
    if (!after || parse_number(after, &number))
        return after ? number : 0;
    time_t until = curl_getdate(after, NULL);
    return until < 0 ? 0 : (double)until - (double)g_get_real_time() / G_USEC_PER_SEC;
}

static FaultKind kind_of_status(long status, double wait_seconds) {
    switch (status) {
    case 401:
    case 403:
        return FAULT_KEY;
    case 402:
        return wait_seconds > 0 ? FAULT_RATE_LIMITED : FAULT_QUOTA;
    case 404:
        return FAULT_NO_MODEL;
    case 429:
        return FAULT_RATE_LIMITED;
    case 408:
    case 409:
        return FAULT_TRANSIENT;
    default:
        return is_success(status) || (status >= 500 && status != 501) ? FAULT_TRANSIENT
                                                                      : FAULT_REQUEST;
    }
}

static void classify(const Exchange *exchange, Fault *fault) {
    const Provider *provider = exchange->endpoint->provider;
    const json_t *body = exchange->draft.error;
    long status = exchange_status(exchange);
    /* An error inside a stream may carry the status that it would have had. */
    int64_t inner = json_integer_at(body, "error.code");
    if (is_success(status) && inner >= 400 && inner < 600)
        status = (long)inner;
    fault->wait_seconds = wait_from_headers(exchange);
    fault->kind =
        provider->classify ? provider->classify(status, body, &fault->wait_seconds) : FAULT_UNKNOWN;
    /* OpenRouter turns away one flagged prompt with the status of a bad key. */
    if (status == 403 && json_at(body, "error.metadata.reasons"))
        fault->kind = FAULT_REQUEST;
    if (fault->kind == FAULT_UNKNOWN)
        fault->kind = kind_of_status(status, fault->wait_seconds);
    const char *advice = header(exchange, "x-should-retry");
    if (fault->kind < FAULT_REQUEST && g_strcmp0(advice, "false") == 0)
        fault->kind = FAULT_REQUEST;
    else if (fault->kind == FAULT_REQUEST && g_strcmp0(advice, "true") == 0)
        fault->kind = FAULT_TRANSIENT;
}

static const char *service_message(const Exchange *exchange) {
    for (const char *const *path = WORDS("error.message", "error", "message", "detail"); *path;
         path++)
        if (json_text_at(exchange->draft.error, *path))
            return json_text_at(exchange->draft.error, *path);
    return events_stray_text(exchange->events);
}

/* The key goes before the text is cut, or a part of it could stay. */
static bool describe(const Exchange *exchange, Fault *fault, const char *what, const char *detail) {
    g_autofree char *safe = endpoint_redact(exchange->endpoint, detail);
    g_autofree char *valid = g_utf8_make_valid(g_strstrip(safe), -1);
    if (g_utf8_strlen(valid, -1) > MOST_MESSAGE_CHARACTERS)
        *g_utf8_offset_to_pointer(valid, MOST_MESSAGE_CHARACTERS) = '\0';
    fault->message = g_strconcat(what, *valid ? ": " : "", valid, NULL);
    return false;
}

static bool is_unreachable(CURLcode code) {
    return code == CURLE_COULDNT_CONNECT || code == CURLE_COULDNT_RESOLVE_HOST ||
           code == CURLE_COULDNT_RESOLVE_PROXY || code == CURLE_SSL_CONNECT_ERROR ||
           code == CURLE_PEER_FAILED_VERIFICATION;
}

bool exchange_conclude(Exchange *exchange, CURLcode code, Fault *fault) {
    events_finish(exchange->events);
    long status = exchange_status(exchange);
    *fault = (Fault){exchange->too_large ? FAULT_REQUEST : FAULT_TRANSIENT};
    if (exchange->too_large)
        return describe(exchange, fault, "the reply is larger than the limit of 4 MiB", "");
    if (exchange->draft.error || (status && !is_success(status))) {
        classify(exchange, fault);
        g_autofree char *what = g_strdup_printf("HTTP %ld", status);
        return describe(exchange, fault, is_success(status) ? "error in the stream" : what,
                        service_message(exchange));
    }
    bool whole = exchange->document ? code == CURLE_OK && json_object_size(exchange->document) > 0
                                    : exchange->draft.finish_reason != NULL;
    if (whole && !events_garbled(exchange->events))
        return true;
    fault->unreachable = is_unreachable(code);
    if (code != CURLE_OK)
        return describe(exchange, fault, status ? "the stream was cut" : "no response",
                        *exchange->failure ? exchange->failure : curl_easy_strerror(code));
    const char *stray = events_stray_text(exchange->events);
    return describe(exchange, fault,
                    *stray ? "the response cannot be read" : "the stream ended too early", stray);
}

void exchange_free(Exchange *exchange) {
    if (!exchange)
        return;
    curl_easy_cleanup(exchange->transfer);
    curl_slist_free_all(exchange->headers);
    events_free(exchange->events);
    g_string_free(exchange->draft.text, true);
    g_string_free(exchange->draft.refusal, true);
    g_free(exchange->draft.finish_reason);
    json_decref(exchange->draft.error);
    json_decref(exchange->draft.resume);
    json_decref(exchange->document);
    g_free(exchange);
}

void fault_clear(Fault *fault) {
    g_clear_pointer(&fault->message, g_free);
}
