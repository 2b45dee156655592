#include <string.h>

#include "app/programs/judge0/about.h"
#include "app/programs/judge0/submissions.h"
#include "base/bytes.h"
#include "http/request.h"

enum {
    HTTP_UNPROCESSABLE = 422
};

/* As in Rails, the body may be JSON or a form, and the query's parameters join it. */
static json_t *parameters_of(const Request *request, const Call *call, GError **error) {
    json_auto_t *all = json_is_object(call->body) ? json_copy((json_t *)call->body) : json_object();
    const char *type = request_header(request, "Content-Type");
    bool is_form = type && g_str_has_prefix(type, "application/x-www-form-urlencoded");
    g_autofree char *form = is_form && !call->body ? bytes_to_text(call->upload) : NULL;
    if (!json_is_object(call->body) && !(form && form_parse(form, all)))
        return fail_null(error, ERROR_INPUT, "the body is neither a JSON object nor a form");
    json_object_update(all, (json_t *)call->query);
    return json_incref(all);
}

static json_t *create_with(json_t *(*create)(const Call *, bool *, GError **), Request *request,
                           const Call *call, GError **error) {
    json_auto_t *parameters = parameters_of(request, call, error);
    bool invalid = false;
    json_t *reply =
        parameters ? create(&(Call){call->actor, .query = parameters}, &invalid, error) : NULL;
    request->status = invalid ? HTTP_UNPROCESSABLE : request->status;
    return reply;
}

static json_t *create_one(Request *request, const Call *call, GError **error) {
    return create_with(judge0_create, request, call, error);
}

static json_t *create_batch(Request *request, const Call *call, GError **error) {
    return create_with(judge0_create_batch, request, call, error);
}

static json_t *read_batch(Request *request, const Call *call, GError **error) {
    json_set_text((json_t *)call->query, "tokens", request_header(request, "tokens"));
    return judge0_read_batch(call, error);
}

static json_t *nothing(G_GNUC_UNUSED const Call *call, G_GNUC_UNUSED GError **error) {
    return NULL;
}

static json_t *plain_text(Request *request, G_GNUC_UNUSED const Call *call,
                          G_GNUC_UNUSED GError **error) {
    const char *name = strrchr(request->match.route->path, '/');
    const char *text = g_str_equal(name, "/version") ? JUDGE0_VERSION
                       : g_str_equal(name, "/isolate")
                           ? "assay " ASSAY_VERSION ", with a sandbox of its own"
                           : "assay is under the MIT licence, and has none of Judge0's code.";
    return request_reply_text(request, "text/plain; charset=utf-8", g_strdup(text));
}

static json_t *describe(int status, const GError *error) {
    if (status == 401 || status == 403)
        return NULL;
    if (status == HTTP_NOTFOUND || !error)
        return json_pack("{si ss}", "status", status, "error",
                         status == HTTP_NOTFOUND ? "Not Found" : "Method Not Allowed");
    json_t *body = json_object();
    json_set_text(body, "error",
                  error->code == ERROR_QUEUE_FULL ? "queue is full" : error->message);
    return body;
}

static const Route routes[] = {
    {"GET", "/judge0", ANYONE, nothing, ROUTE_NAMELESS},
    {"POST", "/judge0/submissions", EVALUATORS, NULL, ROUTE_BULK | ROUTE_LARGE, create_one},
    {"GET", "/judge0/submissions", EVALUATORS, judge0_list},
    {"POST", "/judge0/submissions/batch", EVALUATORS, NULL, ROUTE_BULK | ROUTE_LARGE, create_batch},
    {"GET", "/judge0/submissions/batch", EVALUATORS, .handler = read_batch},
    {"GET", "/judge0/submissions/{token}", EVALUATORS, judge0_read},
    {"DELETE", "/judge0/submissions/{token}", EVALUATORS, judge0_delete},
    {"GET", "/judge0/languages", EVALUATORS, judge0_languages_active},
    {"GET", "/judge0/languages/all", EVALUATORS, judge0_languages_all},
    {"GET", "/judge0/languages/{id}", EVALUATORS, judge0_language_details},
    {"GET", "/judge0/statuses", EVALUATORS, judge0_statuses},
    {"GET", "/judge0/about", EVALUATORS, judge0_about},
    {"GET", "/judge0/config_info", EVALUATORS, judge0_config},
    {"GET", "/judge0/system_info", EVALUATORS, judge0_system},
    {"GET", "/judge0/workers", EVALUATORS, judge0_workers},
    {"GET", "/judge0/statistics", EVALUATORS, judge0_statistics},
    {"GET", "/judge0/version", EVALUATORS, .handler = plain_text},
    {"GET", "/judge0/isolate", EVALUATORS, .handler = plain_text},
    {"GET", "/judge0/license", EVALUATORS, .handler = plain_text},
    {"POST", "/judge0/authenticate", EVALUATORS, nothing},
    {"POST", "/judge0/authorize", EVALUATORS, nothing},
    {0},
};

const RouteGroup judge0_routes = {routes, "/judge0", describe};
