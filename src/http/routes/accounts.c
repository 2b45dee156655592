#include "app/accounts/credentials.h"
#include "app/accounts/sessions.h"
#include "app/accounts/users.h"
#include "http/auth.h"

/* The route's use case signs somebody in; the secret goes into the cookie alone. */
static json_t *with_cookie(Request *request, const Call *call, GError **error) {
    json_t *session = request->match.route->use_case(call, error);
    if (!*error)
        auth_set_session(request, json_text_at(session, "secret"));
    json_object_del(session, "secret");
    return session;
}

static json_t *describe(Request *request, const Call *call, GError **error) {
    g_autofree char *token = auth_token(request), *secret = auth_session_secret(request);
    return call->actor ? session_describe(call->actor->id, token ? NULL : secret, error)
                       : json_pack("{sn sn}", "user", "csrf_token");
}

static json_t *sign_out(Request *request, G_GNUC_UNUSED const Call *call, GError **error) {
    g_autofree char *secret = auth_session_secret(request);
    if (secret)
        session_end(secret, error);
    auth_set_session(request, NULL);
    return NULL;
}

static const Route routes[] = {
    {"POST", "/api/auth/register", ANYONE, session_sign_up, ROUTE_WAITS, with_cookie},
    {"POST", "/api/auth/login", ANYONE, session_sign_in, ROUTE_WAITS, with_cookie},
    {"POST", "/api/auth/link", ANYONE, session_inspect_link},
    {"POST", "/api/auth/accept", ANYONE, session_accept_link, ROUTE_WAITS, with_cookie},
    {"GET", "/api/auth/me", ANYONE, .handler = describe},
    {"POST", "/api/auth/logout", SIGNED_IN, .handler = sign_out},
    {"POST", "/api/auth/change-password", SIGNED_IN, session_change_password, ROUTE_WAITS,
     with_cookie},
    {"GET", "/api/tokens", SIGNED_IN, tokens_list},
    {"POST", "/api/tokens", SIGNED_IN, tokens_create},
    {"DELETE", "/api/tokens/{id}", SIGNED_IN, tokens_revoke},
    {"GET", "/api/colleagues", STAFF, users_of_organisation},
    {"POST", "/api/invitations", EMPLOYER | ADMIN, users_invite},
    {"GET", "/api/admin/users", ADMIN, users_list},
    {"PATCH", "/api/admin/users/{id}", ADMIN, users_update},
    {"POST", "/api/admin/users/{id}/reset-password", ADMIN, users_reset_password},
    {"GET", "/api/admin/organisations", ADMIN, organisations_list},
    {0},
};

const RouteGroup account_routes = {routes};
