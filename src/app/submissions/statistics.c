#include "app/catalog/catalog.h"
#include "app/submissions/submissions.h"
#include "base/clock.h"

json_t *statistics_of_challenge(const Call *call, GError **error) {
    json_auto_t *challenge = catalog_find(call->actor, call->id, error);
    g_autoptr(Query) query =
        query_new("SELECT model, COUNT(*) AS samples, COUNT(*) FILTER (WHERE first_verdict = "
                  "'ACCEPTED') AS passed,"
                  " COUNT(*) FILTER (WHERE status = 'passed') AS repaired_passed,"
                  " AVG(COALESCE(score, 0)) AS mean_score, MAX(id) AS latest_id FROM submissions");
    query_where(query, "challenge_id = ?", call->id);
    query_where(query, "version_id = ?", json_at(challenge, "version_id"));
    query_where(query, "COALESCE(organisation_id = ?, FALSE)", actor_scope(call->actor));
    query_and(query, "COALESCE(model, '') <> '' AND first_verdict NOT IN ('RUNNER_UNAVAILABLE', "
                     "'GENERATION_FAILED')");
    return json_pack("{so}", "models",
                     query_rows(query, "GROUP BY model ORDER BY 5 DESC, 1", error));
}

#define PASS_COUNTS(column)                                                                     \
    "SELECT " column " AS name, SUM(count) AS count,"                                           \
    " SUM(CASE verdict WHEN 'ACCEPTED' THEN count ELSE 0 END) AS passed FROM submission_counts" \
    " WHERE day_at > $1 AND " column                                                            \
    " <> '' AND verdict NOT IN ('RUNNER_UNAVAILABLE', 'GENERATION_FAILED')"                     \
    " GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 100"

json_t *statistics_of_server(const Call *call, GError **error) {
    int64_t since = now_ms() - json_integer_at(call->query, "days") * DAY_MS;
    json_t *totals =
        db_row(error, "SELECT (SELECT COUNT(*) FROM users) AS users,"
                      " (SELECT COUNT(*) FROM organisations) AS organisations,"
                      " (SELECT COUNT(*) FROM challenges) AS challenges,"
                      " (SELECT COUNT(*) FROM suite_runs) AS suite_runs,"
                      " (SELECT COALESCE(SUM(count), 0) FROM submission_counts) AS submissions,"
                      " (SELECT COUNT(*) FROM tasks) AS queue_depth");
    json_object_set_new(totals, "days",
                        db_rows(error,
                                "SELECT day_at, verdict, SUM(count) AS count FROM submission_counts"
                                " WHERE day_at > $1 GROUP BY 1, 2 ORDER BY 1, 2",
                                since));
    json_object_set_new(totals, "models", db_rows(error, PASS_COUNTS("model"), since));
    json_object_set_new(totals, "languages", db_rows(error, PASS_COUNTS("language"), since));
    return totals;
}
