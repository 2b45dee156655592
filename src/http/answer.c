#include "http/answer.h"

#include "app/service/metrics.h"
#include "app/service/rate.h"
#include "base/log.h"
#include "base/settings.h"
#include "http/auth.h"
#include "http/input.h"
#include "http/web_files.h"

enum {
    QUEUE_RETRY_SECONDS = 5
};

static const struct {
    int status;
    const char *title;
} problems[ERROR_KIND_COUNT] = {
    [0] = {405, "Method Not Allowed"},
    [ERROR_INPUT] = {400, "Bad Request"},
    [ERROR_UNAVAILABLE] = {503, "Service Unavailable"},
    [ERROR_ANONYMOUS] = {401, "Unauthorized"},
    [ERROR_FORBIDDEN] = {403, "Forbidden"},
    [ERROR_NOT_FOUND] = {404, "Not Found"},
    [ERROR_CONFLICT] = {409, "Conflict"},
    [ERROR_TOO_LARGE] = {413, "Content Too Large"},
    [ERROR_RATE] = {429, "Too Many Requests"},
    [ERROR_QUEUE_FULL] = {503, "Service Unavailable"},
};

static const Metric requests = {
    "http_requests_total", METRIC_COUNTER, "Requests answered", {"method", "route", "status"}};
static const Metric durations = {
    "http_request_seconds", METRIC_HISTOGRAM, "Time from a request to its reply", {"route"}};

static void set_problem_headers(Request *request, ErrorKind kind) {
    g_autofree char *seconds =
        g_strdup_printf("%d", kind == ERROR_RATE ? rate_seconds_left() : QUEUE_RETRY_SECONDS);
    if (kind == ERROR_RATE || kind == ERROR_QUEUE_FULL)
        request_set_header(request, "Retry-After", seconds);
    if (kind == ERROR_ANONYMOUS)
        request_set_header(request, "WWW-Authenticate", "Bearer");
}

static void refuse(Request *request, const GError *error) {
    int kind = error->domain == ASSAY_ERROR ? error->code : ERROR_UNAVAILABLE;
    const RouteGroup *group = request->match.group;
    request->status = problems[kind].status;
    if (request->is_streaming)
        return;
    set_problem_headers(request, kind);
    g_clear_pointer(&request->reply, g_bytes_unref);
    if (group && group->describe) {
        json_auto_t *body = group->describe(request->status, request->match.route ? error : NULL);
        if (body)
            request_reply_json(request, "application/json", body);
        return;
    }
    json_auto_t *problem =
        json_pack("{ss ss si ss}", "type", "about:blank", "title", problems[kind].title, "status",
                  request->status, "request_id", request->id);
    json_set_text(problem, "detail", error->message);
    request_reply_json(request, "application/problem+json", problem);
}

static int first_status(const json_t *operation) {
    const char *status = json_object_iter_key(json_object_iter(json_at(operation, "responses")));
    return (int)g_ascii_strtoll(status, NULL, 10);
}

static json_t *call_route(Request *request, GError **error) {
    const Match *match = &request->match;
    json_auto_t *query = json_object();
    if (!form_parse(evhttp_uri_get_query(evhttp_request_get_evhttp_uri(request->source)), query))
        return fail_null(error, ERROR_INPUT, "the query is not UTF-8 text");
    Actor actor;
    json_auto_t *identity =
        match->route->flags & ROUTE_NAMELESS ? NULL : auth_check(request, query, &actor, error);
    if (*error || (!match->group->prefix && !input_check_query(request, query, error)))
        return NULL;
    g_autoptr(GBytes) bytes = request_body(request);
    json_auto_t *body = input_read_body(request, bytes, error);
    if (*error)
        return NULL;
    g_autofree char *address = request_address(request);
    const Call call = {identity ? &actor : NULL,
                       match->parameters[0],
                       match->parameters[1],
                       query,
                       body,
                       bytes,
                       address};
    request->status = first_status(match->operation);
    return match->route->handler ? match->route->handler(request, &call, error)
                                 : match->route->use_case(&call, error);
}

static void answer_without_route(Request *request, GError **error) {
    const Match *match = &request->match;
    if (match->group && g_str_equal(request->method, "OPTIONS")) {
        request->status = 204;
        request_set_header(request, "Access-Control-Allow-Methods", "GET, POST, DELETE");
        request_set_header(request, "Access-Control-Allow-Headers", "*, Authorization");
    } else if (match->other_methods) {
        request_set_header(request, "Allow", match->other_methods->str);
        fail(error, 0, "this path takes %s", match->other_methods->str);
    } else if (match->group || !web_file_serve(request)) {
        fail(error, ERROR_NOT_FOUND, "there is nothing at this path");
    }
}

static void set_usual_headers(Request *request) {
    request_set_header(request, "X-Request-Id", request->id);
    request_set_header(request, "X-Content-Type-Options", "nosniff");
    request_set_header(request, "Cache-Control", "no-store");
    if (request->match.group && request->match.group->prefix)
        request_set_header(request, "Access-Control-Allow-Origin", "*");
}

void answer(Request *request) {
    log_set_request(request->id);
    if (!request->is_streaming)
        set_usual_headers(request);
    g_autoptr(GError) error = NULL;
    json_auto_t *reply = NULL;
    if (request->abandoned)
        fail(&error, ERROR_UNAVAILABLE, "the client has gone");
    else if (request->match.route)
        reply = call_route(request, &error);
    else
        answer_without_route(request, &error);
    request->is_final = json_flag_at(reply, "is_final");
    if (error)
        refuse(request, error);
    else if (reply)
        request_reply_json(request, "application/json", reply);
    log_set_request(NULL);
}

/* The path itself may hold a secret, as a share link's does. */
void answer_record(const Request *request) {
    const char *route = request->match.route ? request->match.route->path : "other";
    int64_t took_us = g_get_monotonic_time() - request->started_us;
    char status[12];
    snprintf(status, sizeof status, "%d", request->status);
    metric_record(&requests, 1, request->method, route, status);
    metric_record(&durations, (double)took_us / G_USEC_PER_SEC, route);
    if (request->status < 500 && setting_enabled("quiet"))
        return;
    log_event(request->status < 500 ? LOG_INFO : LOG_WARNING, "request",
              json_pack("{ss ss ss si sI ss*}", "request_id", request->id, "method",
                        request->method, "route", route, "status", request->status, "duration_us",
                        (json_int_t)took_us, "user_id", request->user_id));
}
