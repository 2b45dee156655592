#include "app/accounts/users.h"

#include "app/accounts/credentials.h"
#include "app/service/audit_log.h"
#include "app/service/mail.h"
#include "app/service/rate.h"
#include "base/clock.h"
#include "base/digest.h"
#include "store/query.h"

#define SELECT_USERS                                                                           \
    "SELECT u.id, u.email, u.name, u.role, u.organisation_id, o.name AS organisation_name,"    \
    " u.is_disabled, u.password_hash IS NOT NULL AS has_password, u.model_quota, u.created_at" \
    " FROM users u JOIN organisations o ON o.id = u.organisation_id"

char *email_normalise(const char *email) {
    return email ? g_strstrip(g_utf8_strdown(email, -1)) : NULL;
}

char *organisation_create(const char *name, GError **error) {
    char *id = id_new();
    db_run(error, "INSERT INTO organisations VALUES ($1, $2, $3)", id, name, now_ms());
    return id;
}

char *user_create(const NewUser *user, GError **error) {
    char *id = id_new();
    g_autofree char *email = email_normalise(user->email);
    if (email && !mail_address_is_plain(email))
        fail(error, ERROR_INPUT, "\"%s\" is not an email address", email);
    db_run(error,
           "INSERT INTO users (id, organisation_id, email, name, role, password_hash, created_at)"
           " VALUES ($1, $2, $3, $4, $5, $6, $7)",
           id, user->organisation_id, email, user->name ? user->name : email, role_name(user->role),
           user->password_hash, now_ms());
    return id;
}

json_t *user_find(const char *id, GError **error) {
    json_t *user = db_row(error, SELECT_USERS " WHERE u.id = $1", id);
    return user ? user : fail_null(error, ERROR_NOT_FOUND, "there is no such user");
}

json_t *user_invite(const Actor *inviter, const NewUser *invited, GError **error) {
    g_autofree char *email = email_normalise(invited->email);
    db_lock(email, error);
    json_auto_t *user = db_row(error, SELECT_USERS " WHERE u.email = $1 AND u.organisation_id = $2",
                               email, invited->organisation_id);
    if (!user) {
        g_autofree char *made = user_create(invited, error);
        user = user_find(made, error);
    }
    if (!json_text_is(user, "role", role_name(invited->role)))
        return fail_null(error, ERROR_CONFLICT, "%s has another role in this organisation", email);
    const char *id = json_text_at(user, "id");
    g_autofree char *link =
        json_flag_at(user, "has_password") ||
                db_number(error,
                          "SELECT COUNT(*) FROM credentials WHERE user_id = $1 AND kind = 'token'",
                          id)
            ? NULL
            : credential_issue_link(CREDENTIAL_INVITATION, id, error);
    audit_log(inviter, "user.invite", id, json_pack("{ss}", "role", role_name(invited->role)),
              error);
    return *error ? NULL : json_pack("{sO ss?}", "user", user, "link", link);
}

void user_erase(const char *id, GError **error) {
    db_run(error, "DELETE FROM credentials WHERE user_id = $1", id);
    queue_cancel(id, error);
    db_run(error,
           "UPDATE users SET email = NULL, name = 'Erased', password_hash = NULL, is_disabled = 1"
           " WHERE id = $1",
           id);
}

static char *organisation_named(const char *name, GError **error) {
    json_auto_t *known =
        db_rows(error, "SELECT id FROM organisations WHERE $1 IN (id, name)", name);
    if (json_array_size(known) > 1)
        return fail_null(error, ERROR_INPUT, "several organisations are named %s; give an id",
                         name);
    return json_array_size(known) ? g_strdup(json_text_at(known, "0.id"))
                                  : organisation_create(name, error);
}

char *user_token_by_name(const char *name, Role role, const char *organisation, GError **error) {
    g_auto(Transaction) transaction = db_begin(error);
    db_lock(name, error);
    g_autofree char *email = email_normalise(name);
    g_autofree char *home = organisation ? organisation_named(organisation, error) : NULL;
    g_autoptr(Query) query = query_new("SELECT id FROM users");
    query_where(query, mail_address_is_plain(email) ? "email = ?" : "email IS NULL AND name = ?",
                mail_address_is_plain(email) ? email : name);
    query_where(query, "role = ? AND is_disabled = 0", role_name(role));
    query_where(query, "organisation_id = ?", home);
    json_auto_t *known = query_rows(query, "", error);
    if (json_array_size(known) > 1)
        return fail_null(error, ERROR_INPUT, "several accounts are %s; give --organisation", name);
    g_autofree char *id = g_strdup(json_text_at(known, "0.id"));
    if (!id && !home)
        home = organisation_create(name, error);
    if (!id)
        id = user_create(&(NewUser){home, mail_address_is_plain(email) ? email : NULL, name, role},
                         error);
    json_auto_t *token = credential_issue(CREDENTIAL_TOKEN, id, "command line", 0, error);
    audit_log(NULL, "token.create", json_text_at(token, "id"), json_pack("{ss}", "user_id", id),
              error);
    return db_commit(&transaction, error) ? g_strdup(json_text_at(token, "token")) : NULL;
}

/* Others than an admin invite only their like, and only to their own organisation. */
static char *organisation_to_join(const Call *call, Role role, GError **error) {
    const char *chosen = json_text_at(call->body, "organisation_id");
    const char *founded = json_text_at(call->body, "organisation_name");
    if (call->actor->role != ROLE_ADMIN && (chosen || founded || role != call->actor->role))
        return fail_null(error, ERROR_FORBIDDEN, "you may invite colleagues in your own role only");
    if (chosen && !db_number(error, "SELECT COUNT(*) FROM organisations WHERE id = $1", chosen))
        return fail_null(error, ERROR_NOT_FOUND, "there is no such organisation");
    return founded && !chosen ? organisation_create(founded, error)
                              : g_strdup(chosen ? chosen : call->actor->organisation_id);
}

static json_t *with_mail(json_t *reply, const char *subject, const char *lead, GError **error) {
    const char *link = json_text_at(reply, "link");
    g_autofree char *text = g_strconcat(lead, "\n\n", link, "\n", NULL);
    bool mailed = link && mail_send(json_text_at(reply, "user.id"), subject, text, error);
    json_object_set_new(reply, "is_mailed", json_boolean(mailed));
    return reply;
}

json_t *users_invite(const Call *call, GError **error) {
    Role role = call->actor->role;
    if (json_at(call->body, "role"))
        role_parse(json_text_at(call->body, "role"), &role);
    g_auto(Transaction) transaction = db_begin(error);
    g_autofree char *organisation = organisation_to_join(call, role, error);
    if (!rate_take_work(call->actor, error))
        return NULL;
    NewUser invited = {organisation, json_text_at(call->body, "email"),
                       json_text_at(call->body, "name"), role};
    json_t *reply = with_mail(user_invite(call->actor, &invited, error), "Your invitation to assay",
                              "You have been invited to assay. Choose a password here:", error);
    db_commit(&transaction, error);
    return reply;
}

json_t *users_of_organisation(const Call *call, GError **error) {
    g_autoptr(Query) query = query_new(SELECT_USERS);
    query_where(query, "u.organisation_id = ? AND u.role <> 'candidate'",
                call->actor->organisation_id);
    return query_page(query, "u.id", call->query, error);
}

json_t *users_list(const Call *call, GError **error) {
    g_autoptr(Query) query = query_new(SELECT_USERS);
    query_where(query, "u.role = ?", json_at(call->query, "role"));
    query_where(query, "u.organisation_id = ?", json_at(call->query, "organisation_id"));
    query_search(query, "LOWER(u.name || ' ' || COALESCE(u.email, '') || ' ' || o.name)",
                 json_text_at(call->query, "q"));
    return query_page(query, "u.id", call->query, error);
}

json_t *users_update(const Call *call, GError **error) {
    const json_t *body = call->body;
    g_auto(Transaction) transaction = db_begin(error);
    db_lock("admins", error);
    db_run(error,
           "UPDATE users SET name = COALESCE($2, name), role = COALESCE($3, role),"
           " is_disabled = COALESCE($4, is_disabled), model_quota = COALESCE($5, model_quota)"
           " WHERE id = $1",
           call->id, json_at(body, "name"), json_at(body, "role"), json_at(body, "is_disabled"),
           json_at(body, "model_quota"));
    if (g_str_equal(call->id, call->actor->id) &&
        !db_number(
            error,
            "SELECT COUNT(*) FROM users WHERE id = $1 AND role = 'admin' AND is_disabled = 0",
            call->id))
        return fail_null(error, ERROR_CONFLICT, "only another admin can take your rights away");
    /* Whoever invited the user has seen the link, and must not gain the new role by it. */
    if (json_at(body, "role") || json_flag_at(body, "is_disabled"))
        db_run(error, "DELETE FROM credentials WHERE user_id = $1 AND kind = 'invitation'",
               call->id);
    json_t *user = user_find(call->id, error), *changes = json_object();
    json_copy_keys(changes, body, "role is_disabled model_quota");
    audit_log(call->actor, "user.update", call->id, changes, error);
    db_commit(&transaction, error);
    return user;
}

json_t *users_reset_password(const Call *call, GError **error) {
    g_auto(Transaction) transaction = db_begin(error);
    json_auto_t *user = user_find(call->id, error);
    if (!json_at(user, "email"))
        return fail_null(error, ERROR_CONFLICT, "this account has no address to sign in with");
    g_autofree char *link = credential_issue_link(CREDENTIAL_RESET, call->id, error);
    audit_log(call->actor, "user.reset", call->id, NULL, error);
    json_t *reply = with_mail(json_pack("{sO ss?}", "user", user, "link", link),
                              "Choose a new password for assay",
                              "An admin has made this link for you. It works for a day:", error);
    db_commit(&transaction, error);
    return reply;
}

json_t *organisations_list(const Call *call, GError **error) {
    g_autoptr(Query) query = query_new("SELECT id, name, created_at FROM organisations");
    query_search(query, "LOWER(name)", json_text_at(call->query, "q"));
    return query_page(query, "id", call->query, error);
}
