/* Signing up and in. What signs somebody in returns the API's Session and, for the cookie alone,
 * its "secret". */
#pragma once

#include "app/service/call.h"

json_t *session_sign_up(const Call *call, GError **error);
json_t *session_sign_in(const Call *call, GError **error);
/* What a one-time link is for. */
json_t *session_inspect_link(const Call *call, GError **error);
json_t *session_accept_link(const Call *call, GError **error);
/* It ends the user's other sessions. */
json_t *session_change_password(const Call *call, GError **error);
/* `secret` is NULL for a caller with a token. */
json_t *session_describe(const char *user_id, const char *secret, GError **error);
void session_end(const char *secret, GError **error);
int64_t session_lifetime_ms(void);
/* The link that makes the first admin; NULL once an admin can sign in. */
char *session_setup_link(GError **error);
