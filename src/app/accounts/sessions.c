#include "app/accounts/sessions.h"

#include "app/accounts/credentials.h"
#include "app/accounts/password.h"
#include "app/accounts/users.h"
#include "app/service/audit_log.h"
#include "app/service/rate.h"
#include "base/clock.h"
#include "base/digest.h"
#include "base/settings.h"
#include "store/db.h"

enum {
    ADDRESS_ALLOWANCE = 12, /* times an account's: a class or an office shares one address */
    MOST_ACCOUNTS = 16,     /* of one email address */
};

int64_t session_lifetime_ms(void) {
    return (int64_t)(setting_number("session-hours") * HOUR_MS);
}

static bool may_try(const Call *call, const char *account, GError **error) {
    int64_t most = (int64_t)setting_number("login-rate");
    return rate_take("tries from this address", call->address, most * ADDRESS_ALLOWANCE, error) &&
           (!account || rate_take("tries of a password", account, most, error));
}

json_t *session_describe(const char *user_id, const char *secret, GError **error) {
    g_autofree char *csrf = secret ? session_csrf_token(secret) : NULL;
    return json_pack("{so ss?}", "user", user_find(user_id, error), "csrf_token", csrf);
}

static json_t *start(const char *user_id, const char *action, Transaction *transaction,
                     GError **error) {
    json_auto_t *issued =
        credential_issue(CREDENTIAL_SESSION, user_id, NULL, session_lifetime_ms(), error);
    audit_log(&(Actor){user_id}, action, user_id, NULL, error);
    json_t *session = session_describe(user_id, json_text_at(issued, "token"), error);
    json_set_text(session, "secret", json_text_at(issued, "token"));
    db_commit(transaction, error);
    return session;
}

static char *found_organisation(const Call *call, Role role, const char *hash, GError **error) {
    const char *email = json_text_at(call->body, "email"), *name = json_text_at(call->body, "name");
    const char *title = json_text_at(call->body, "organisation_name");
    if (!email || !name)
        return fail_null(error, ERROR_INPUT, "an account needs \"email\" and \"name\"");
    g_autofree char *organisation = organisation_create(title ? title : name, error);
    return user_create(&(NewUser){organisation, email, name, role, hash}, error);
}

json_t *session_sign_up(const Call *call, GError **error) {
    if (!setting_enabled("open-signup"))
        return fail_null(error, ERROR_FORBIDDEN, "accounts here are by invitation");
    if (!may_try(call, NULL, error))
        return NULL;
    g_autofree char *email = email_normalise(json_text_at(call->body, "email"));
    g_autofree char *hash = password_hash(json_text_at(call->body, "password"), error);
    Role role;
    role_parse(json_text_at(call->body, "role"), &role);
    g_auto(Transaction) transaction = db_begin(error);
    db_lock(email, error);
    if (db_number(error,
                  "SELECT COUNT(*) FROM users WHERE email = $1 AND role <> 'candidate'"
                  " AND password_hash IS NOT NULL",
                  email))
        return fail_null(error, ERROR_CONFLICT, "there is an account with this address; sign in");
    g_autofree char *id = found_organisation(call, role, hash, error);
    return start(id, "user.sign_up", &transaction, error);
}

/* The accounts of this address that have this password, the newest first. */
static json_t *accounts_opened_by(const char *email, const char *password, GError **error) {
    json_auto_t *accounts = db_rows(
        error,
        "SELECT u.id, u.role, o.name AS organisation_name, u.password_hash FROM users u"
        " JOIN organisations o ON o.id = u.organisation_id WHERE u.email = $1 AND u.is_disabled = 0"
        " AND u.password_hash IS NOT NULL ORDER BY u.id LIMIT $2",
        email, MOST_ACCOUNTS);
    json_t *opened = json_array();
    if (json_array_size(accounts) == 0)
        password_matches(NULL, password);
    JSON_EACH (account, accounts) {
        if (password_matches(json_text_at(account, "password_hash"), password))
            json_array_insert(opened, 0, account);
        json_object_del(account, "password_hash");
    }
    return opened;
}

json_t *session_sign_in(const Call *call, GError **error) {
    g_autofree char *email = email_normalise(json_text_at(call->body, "email"));
    if (!may_try(call, email, error))
        return NULL;
    json_auto_t *opened = accounts_opened_by(email, json_text_at(call->body, "password"), error);
    json_auto_t *others = json_array();
    const char *wanted = json_text_at(call->body, "account_id"), *id = NULL;
    JSON_EACH (account, opened)
        if (!id && (!wanted || json_text_is(account, "id", wanted)))
            id = json_text_at(account, "id");
        else
            json_array_append(others, account);
    if (!id)
        return fail_null(error, ERROR_ANONYMOUS, "the address or the password is wrong");
    g_auto(Transaction) transaction = db_begin(error);
    json_t *session = start(id, "session.start", &transaction, error);
    json_object_set(session, "other_accounts", others);
    return session;
}

#define USABLE_LINK "digest = $1 AND kind IN ('invitation', 'reset', 'setup') AND expires_at > $2"

static void *refuse_link(GError **error) {
    return fail_null(error, ERROR_NOT_FOUND, "this link has been used or has run out");
}

json_t *session_inspect_link(const Call *call, GError **error) {
    g_autofree char *digest = credential_digest(json_text_at(call->body, "token"));
    json_t *link = db_row(error,
                          "SELECT c.kind, u.email, u.name, u.role, o.name AS organisation_name"
                          " FROM credentials c LEFT JOIN users u ON u.id = c.user_id"
                          " LEFT JOIN organisations o ON o.id = u.organisation_id"
                          " WHERE " USABLE_LINK " AND COALESCE(u.is_disabled, 0) = 0",
                          digest, now_ms());
    return link ? link : refuse_link(error);
}

static void set_password(const char *user_id, const char *hash, GError **error) {
    db_run(error, "UPDATE users SET password_hash = $2 WHERE id = $1", user_id, hash);
    db_run(error, "DELETE FROM credentials WHERE user_id = $1 AND kind <> 'token'", user_id);
}

json_t *session_accept_link(const Call *call, GError **error) {
    json_auto_t *known = session_inspect_link(call, error);
    if (!known)
        return NULL;
    g_autofree char *digest = credential_digest(json_text_at(call->body, "token"));
    g_autofree char *hash = password_hash(json_text_at(call->body, "password"), error);
    g_auto(Transaction) transaction = db_begin(error);
    json_auto_t *link = db_row(
        error, "DELETE FROM credentials WHERE " USABLE_LINK " RETURNING user_id", digest, now_ms());
    if (!link)
        return refuse_link(error);
    g_autofree char *id = g_strdup(json_text_at(link, "user_id"));
    if (!id) {
        db_run(error, "DELETE FROM credentials WHERE kind = 'setup'");
        id = found_organisation(call, ROLE_ADMIN, hash, error);
    }
    set_password(id, hash, error);
    db_run(error, "UPDATE users SET name = COALESCE($2, name) WHERE id = $1", id,
           json_at(call->body, "name"));
    return start(id, "user.set_password", &transaction, error);
}

json_t *session_change_password(const Call *call, GError **error) {
    const char *id = call->actor->id;
    if (!may_try(call, id, error))
        return NULL;
    json_auto_t *user = db_row(error, "SELECT password_hash FROM users WHERE id = $1", id);
    if (!password_matches(json_text_at(user, "password_hash"),
                          json_text_at(call->body, "current_password")))
        return fail_null(error, ERROR_FORBIDDEN, "the current password is wrong");
    g_autofree char *hash = password_hash(json_text_at(call->body, "new_password"), error);
    g_auto(Transaction) transaction = db_begin(error);
    set_password(id, hash, error);
    return start(id, "user.set_password", &transaction, error);
}

void session_end(const char *secret, GError **error) {
    g_autofree char *digest = credential_digest(secret);
    db_run(error, "DELETE FROM credentials WHERE digest = $1 AND kind = 'session'", digest);
}

char *session_setup_link(GError **error) {
    return db_number(error, "SELECT COUNT(*) FROM users WHERE role = 'admin' AND is_disabled = 0"
                            " AND password_hash IS NOT NULL")
               ? NULL
               : credential_issue_link(CREDENTIAL_SETUP, NULL, error);
}
