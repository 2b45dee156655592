#include "app/programs/rewards.h"
#include "app/programs/run_code.h"
#include "http/request.h"
#include "http/schema.h"

enum {
    HTTP_GATEWAY_TIMEOUT = 504
};

static json_t *run(Request *request, const Call *call, GError **error) {
    const json_t *schema =
        json_at(request->match.operation, "requestBody.content.application/json.schema");
    if (!call->body)
        return fail_null(error, ERROR_INPUT, "the body is not JSON");
    if (!schema_check(&(SchemaRules){router_document(), true}, schema, (json_t *)call->body, "",
                      error))
        return NULL;
    json_t *reply = run_code(call, error);
    /* It is the one status after which verl asks again, rather than score a wrong answer. */
    if (json_text_is(reply, "status", "SandboxError"))
        request->status = HTTP_GATEWAY_TIMEOUT;
    return reply;
}

static json_t *describe(G_GNUC_UNUSED int status, const GError *error) {
    json_t *body = json_object();
    json_set_text(body, "detail",
                  error ? error->message : "only POST /sandboxfusion/run_code is served");
    return body;
}

static const Route foreign_routes[] = {
    {"POST", "/sandboxfusion/run_code", EVALUATORS, NULL, ROUTE_BULK | ROUTE_LARGE, run},
    {0},
};

const RouteGroup run_code_routes = {foreign_routes, "/sandboxfusion", describe};

static const Route routes[] = {
    {"POST", "/api/grade", EVALUATORS, rewards_grade, ROUTE_BULK | ROUTE_LARGE | ROUTE_NUL},
    {0},
};

const RouteGroup reward_routes = {routes};
