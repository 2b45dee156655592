#include "app/accounts/credentials.h"

#include "app/service/audit_log.h"
#include "app/service/mail.h"
#include "app/service/rate.h"
#include "app/service/service.h"
#include "base/clock.h"
#include "base/digest.h"
#include "store/query.h"

enum {
    MOST_TOKENS = 100,
    INVITATION_DAYS = 30,
};

char *credential_digest(const char *secret) {
    return digest_of_text("credential", secret);
}

char *session_csrf_token(const char *secret) {
    return digest_of_text("csrf", secret);
}

json_t *credential_issue(const char *kind, const char *user_id, const char *name,
                         int64_t lifetime_ms, GError **error) {
    g_autofree char *id = id_new(), *random = random_token();
    g_autofree char *secret =
        g_strconcat(g_str_equal(kind, CREDENTIAL_TOKEN) ? "assay_" : "", random, NULL);
    g_autofree char *digest = credential_digest(secret);
    json_auto_t *end = lifetime_ms ? json_integer(now_ms() + lifetime_ms) : NULL;
    json_t *issued = db_row(error,
                            "INSERT INTO credentials VALUES ($1, $2, $3, $4, $5, $6, $7)"
                            " RETURNING id, name, created_at, expires_at",
                            id, digest, kind, user_id, name, now_ms(), end);
    json_set_text(issued, "token", secret);
    return issued;
}

char *credential_issue_link(const char *kind, const char *user_id, GError **error) {
    db_run(error, "DELETE FROM credentials WHERE user_id = $1 AND kind IN ('invitation', 'reset')",
           user_id);
    int64_t days = g_str_equal(kind, CREDENTIAL_INVITATION) ? INVITATION_DAYS : 1;
    json_auto_t *issued = credential_issue(kind, user_id, NULL, days * DAY_MS, error);
    /* After a #, the secret reaches no log and no Referer. */
    return issued ? g_strconcat(service_url(), "/", kind, "#", json_text_at(issued, "token"), NULL)
                  : NULL;
}

json_t *credential_identify(const char *kind, const char *secret, Actor *actor, GError **error) {
    g_autofree char *digest = credential_digest(secret);
    json_t *row = db_row(error,
                         "SELECT u.id, u.organisation_id, u.role FROM credentials c"
                         " JOIN users u ON u.id = c.user_id WHERE c.digest = $1 AND c.kind = $2"
                         " AND (c.expires_at IS NULL OR c.expires_at > $3) AND u.is_disabled = 0",
                         digest, kind, now_ms());
    *actor = (Actor){json_text_at(row, "id"), json_text_at(row, "organisation_id")};
    role_parse(json_text_at(row, "role"), &actor->role);
    return row;
}

json_t *tokens_list(const Call *call, GError **error) {
    g_autoptr(Query) query = query_new("SELECT id, name, created_at, expires_at FROM credentials");
    query_where(query, "user_id = ? AND kind = 'token'", call->actor->id);
    return query_page(query, "id", call->query, error);
}

json_t *tokens_create(const Call *call, GError **error) {
    g_auto(Transaction) transaction = db_begin(error);
    if (db_number(error, "SELECT COUNT(*) FROM credentials WHERE user_id = $1 AND kind = 'token'",
                  call->actor->id) >= MOST_TOKENS)
        return fail_null(error, ERROR_CONFLICT, "an account has %d tokens at most; revoke one",
                         MOST_TOKENS);
    json_t *token =
        credential_issue(CREDENTIAL_TOKEN, call->actor->id, json_text_at(call->body, "name"),
                         json_integer_at(call->body, "expires_in_days") * DAY_MS, error);
    audit_log(call->actor, "token.create", json_text_at(token, "id"), NULL, error);
    db_commit(&transaction, error);
    return token;
}

json_t *tokens_revoke(const Call *call, GError **error) {
    g_auto(Transaction) transaction = db_begin(error);
    if (!db_run(error, "DELETE FROM credentials WHERE id = $1 AND user_id = $2 AND kind = 'token'",
                call->id, call->actor->id))
        return fail_null(error, ERROR_NOT_FOUND, "there is no such token");
    audit_log(call->actor, "token.revoke", call->id, NULL, error);
    db_commit(&transaction, error);
    return NULL;
}

static void expire(G_GNUC_UNUSED int64_t before_ms, GError **error) {
    db_run(error, "DELETE FROM credentials WHERE expires_at < $1", now_ms());
    rate_sweep(error);
}

const Feature accounts_feature = {.tasks = {&mail_task}, .expire = expire};
