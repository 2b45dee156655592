#include "app/service/audit_log.h"
#include "app/service/service.h"
#include "base/settings.h"
#include "http/request.h"

static json_t *document(G_GNUC_UNUSED const Call *call, G_GNUC_UNUSED GError **error) {
    return json_incref((json_t *)router_document());
}

static json_t *metrics(Request *request, const Call *call, GError **error) {
    if (!setting_enabled("open-metrics") && (!call->actor || call->actor->role != ROLE_ADMIN))
        return fail_null(error, call->actor ? ERROR_FORBIDDEN : ERROR_ANONYMOUS,
                         "the metrics need an admin's token");
    return request_reply_text(request, "text/plain; version=0.0.4; charset=utf-8",
                              service_metrics(error));
}

static const Route routes[] = {
    {"GET", "/healthz", ANYONE, service_health, ROUTE_NAMELESS},
    {"GET", "/readyz", ANYONE, service_readiness, ROUTE_NAMELESS},
    {"GET", "/openapi.json", ANYONE, document, ROUTE_NAMELESS},
    {"GET", "/metrics", ANYONE, NULL, ROUTE_WAITS, metrics},
    {"GET", "/api/about", ANYONE, service_about, ROUTE_NAMELESS},
    {"GET", "/api/admin/runners", ADMIN, service_runners},
    {"GET", "/api/admin/audit", ADMIN, audit_log_list},
    {0},
};

const RouteGroup operation_routes = {routes};
