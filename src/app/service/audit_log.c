#include "app/service/audit_log.h"

#include "base/clock.h"
#include "base/digest.h"
#include "base/log.h"
#include "store/query.h"

void audit_log(const Actor *actor, const char *action, const char *subject, json_t *details,
               GError **error) {
    g_autofree char *id = id_new();
    db_run(error, "INSERT INTO audit_log VALUES ($1, $2, $3, $4, $5, $6, $7)", id, now_ms(),
           actor ? actor->id : NULL, action, subject, details, log_request());
    json_decref(details);
}

json_t *audit_log_list(const Call *call, GError **error) {
    g_autoptr(Query) query = query_new("SELECT a.*, u.name AS actor_name FROM audit_log a"
                                       " LEFT JOIN users u ON u.id = a.actor_id");
    query_where(query, "a.actor_id = ?", json_at(call->query, "actor_id"));
    query_where(query, "a.action = ?", json_at(call->query, "action"));
    query_where(query, "a.subject = ?", json_at(call->query, "subject"));
    return query_page(query, "a.id", call->query, error);
}
