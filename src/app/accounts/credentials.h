/* Secrets that stand for a user: sessions, API tokens and one-time links. */
#pragma once

#include "app/service/call.h"

#define CREDENTIAL_SESSION "session"
#define CREDENTIAL_TOKEN "token"
#define CREDENTIAL_INVITATION "invitation" /* these three are also the paths of their pages */
#define CREDENTIAL_RESET "reset"
#define CREDENTIAL_SETUP "setup"

/* Returns {id, name, created_at, expires_at, token}; the token is not kept. A lifetime of 0 has no
 * end. */
json_t *credential_issue(const char *kind, const char *user_id, const char *name,
                         int64_t lifetime_ms, GError **error);
/* Makes a one-time link, which replaces the user's earlier ones. */
char *credential_issue_link(const char *kind, const char *user_id, GError **error);
/* Whose session or token it is. The actor points into the returned row. NULL, with no error, if it
 * is nobody's. */
json_t *credential_identify(const char *kind, const char *secret, Actor *actor, GError **error);
char *credential_digest(const char *secret);
/* What a page must send beside its session's cookie. */
char *session_csrf_token(const char *secret);

json_t *tokens_list(const Call *call, GError **error);
json_t *tokens_create(const Call *call, GError **error);
json_t *tokens_revoke(const Call *call, GError **error);
