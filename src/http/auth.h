/* Who sent a request. */
#pragma once

#include "http/request.h"

/* Checks the route's roles too. Returns the row that `actor` points into; NULL, with no error, for
 * an anonymous caller whom the route allows. */
json_t *auth_check(Request *request, const json_t *query, Actor *actor, GError **error);
/* The secret in the session's cookie, or NULL. */
char *auth_session_secret(const Request *request);
/* With NULL, it removes the cookie. */
void auth_set_session(Request *request, const char *secret);
/* The token, in any of the ways that one can be sent, or NULL. */
char *auth_token(const Request *request);
