#include "http/auth.h"

#include <sodium.h>
#include <string.h>

#include "app/accounts/credentials.h"
#include "app/accounts/sessions.h"
#include "app/service/service.h"

static bool is_secure(void) {
    return g_str_has_prefix(service_url(), "https:");
}

/* The prefix keeps a neighbouring host from planting one. */
static const char *cookie_name(void) {
    return is_secure() ? "__Host-assay_session" : "assay_session";
}

char *auth_session_secret(const Request *request) {
    const char *header = request_header(request, "Cookie");
    size_t size = strlen(cookie_name());
    for (const char *at = header; at && *(at += strspn(at, "; ")); at += strcspn(at, ";"))
        if (strncmp(at, cookie_name(), size) == 0 && at[size] == '=')
            return g_strndup(at + size + 1, strcspn(at + size + 1, ";"));
    return NULL;
}

void auth_set_session(Request *request, const char *secret) {
    g_autofree char *cookie =
        g_strdup_printf("%s=%s; Path=/; HttpOnly; SameSite=Lax; Max-Age=%lld%s", cookie_name(),
                        secret ? secret : "", secret ? (long long)session_lifetime_ms() / 1000 : 0,
                        is_secure() ? "; Secure" : "");
    request_set_header(request, "Set-Cookie", cookie);
}

/* The password, or else the user name, as in http://TOKEN@host/. */
static char *basic_token(const char *encoded) {
    size_t size;
    g_autofree char *decoded = (char *)g_base64_decode(encoded, &size);
    g_autofree char *pair = g_strndup(decoded, size);
    const char *colon = pair ? strchrnul(pair, ':') : "";
    return colon[0] && colon[1] ? g_strdup(colon + 1) : g_strndup(pair, (size_t)(colon - pair));
}

char *auth_token(const Request *request) {
    const char *header = request_header(request, "Authorization");
    if (header && g_ascii_strncasecmp(header, "Bearer ", strlen("Bearer ")) == 0)
        return g_strstrip(g_strdup(header + strlen("Bearer ")));
    if (header && g_ascii_strncasecmp(header, "Basic ", strlen("Basic ")) == 0)
        return basic_token(header + strlen("Basic "));
    return g_strdup(request_header(request, "X-Auth-Token"));
}

static bool has_csrf_token(const Request *request, const char *secret) {
    g_autofree char *expected = session_csrf_token(secret);
    const char *given = request_header(request, "X-CSRF-Token");
    return given && strlen(given) == strlen(expected) &&
           sodium_memcmp(given, expected, strlen(expected)) == 0;
}

static json_t *identify_session(const Request *request, Actor *actor, GError **error) {
    bool safe = g_str_equal(request->method, "GET");
    if (!safe && g_strcmp0(request_header(request, "Sec-Fetch-Site"), "cross-site") == 0)
        return fail_null(error, ERROR_FORBIDDEN, "a page of another site may not ask this");
    g_autofree char *secret = auth_session_secret(request);
    if (!secret)
        return NULL;
    json_auto_t *row = credential_identify(CREDENTIAL_SESSION, secret, actor, error);
    if (!row || safe || has_csrf_token(request, secret))
        return json_incref(row);
    return request->match.route->who & ANONYMOUS
               ? NULL
               : fail_null(error, ERROR_FORBIDDEN, "the X-CSRF-Token header is missing or wrong");
}

json_t *auth_check(Request *request, const json_t *query, Actor *actor, GError **error) {
    unsigned who = request->match.route->who;
    bool foreign = request->match.group->prefix != NULL;
    g_autofree char *token = auth_token(request);
    if (!token && foreign)
        token = g_strdup(json_text_at(query, "X-Auth-Token"));
    json_auto_t *row = token     ? credential_identify(CREDENTIAL_TOKEN, token, actor, error)
                       : foreign ? NULL
                                 : identify_session(request, actor, error);
    if (!row && !(who & ANONYMOUS))
        return fail_null(error, ERROR_ANONYMOUS,
                         token ? "the token is unknown, revoked or out of date"
                               : "sign in, or send an API token");
    if (row && !(who & 1U << actor->role))
        return fail_null(error, ERROR_FORBIDDEN, "this is not for the role %s",
                         role_name(actor->role));
    if (row && !request->user_id)
        request->user_id = g_strdup(actor->id);
    return json_incref(row);
}
