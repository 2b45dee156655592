/* Users and organisations. */
#pragma once

#include "app/service/call.h"

typedef struct {
    const char *organisation_id;
    const char *email; /* may be NULL */
    const char *name;
    Role role;
    const char *password_hash; /* may be NULL */
} NewUser;

/* Each returns the new id. */
char *organisation_create(const char *name, GError **error);
char *user_create(const NewUser *user, GError **error);
/* The API's User, or ERROR_NOT_FOUND. */
json_t *user_find(const char *id, GError **error);
/* As it is stored: trimmed, in lower case. */
char *email_normalise(const char *email);

/* Finds or makes the organisation's user with that address, in the caller's transaction. Returns
 * {user, link}; the link sets the password, and is null for an account that is in use. It sends no
 * mail. */
json_t *user_invite(const Actor *inviter, const NewUser *user, GError **error);
/* Removes the name, the address and every credential. The row stays for what refers to it. */
void user_erase(const char *id, GError **error);
/* A token for the account with this address or name, which is made if there is none. */
char *user_token_by_name(const char *name, Role role, const char *organisation, GError **error);

json_t *users_invite(const Call *call, GError **error);
json_t *users_of_organisation(const Call *call, GError **error);
json_t *users_list(const Call *call, GError **error);
json_t *users_update(const Call *call, GError **error);
json_t *users_reset_password(const Call *call, GError **error);
json_t *organisations_list(const Call *call, GError **error);
