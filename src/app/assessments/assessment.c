#include "app/assessments/assessment.h"

#include "app/assessments/task_view.h"

enum {
    USUAL_DAYS = 7,
    MOST_DAYS = 366,
};

void assessments_restrict(Query *query, const Actor *actor) {
    if (actor && actor->role == ROLE_CANDIDATE)
        query_where(query, "a.candidate_id = ?", actor->id);
    else if (actor)
        query_where(query, "a.organisation_id = ?", actor_scope(actor));
}

json_t *assessment_find(const Actor *actor, const char *id, GError **error) {
    g_autoptr(Query) query = query_new(
        "SELECT a.*, a.deadline_at AS deadline_ms, a.due_at AS due_ms, p.status AS"
        " application_status FROM assessments a JOIN applications p ON p.id = a.application_id");
    query_where(query, "a.id = ?", id ? id : "");
    assessments_restrict(query, actor);
    return query_one(query, "assessment", error);
}

/* Reopening moves an assessment to a sitting of its own, perhaps while this waits. */
json_t *assessment_lock(const Actor *actor, const char *id, GError **error) {
    json_auto_t *seen = assessment_find(actor, id, error);
    while (seen) {
        json_auto_t *before = g_steal_pointer(&seen);
        db_lock(json_text_at(before, "sitting_id"), error);
        seen = assessment_find(actor, id, error);
        if (json_text_is(seen, "sitting_id", json_text_at(before, "sitting_id")))
            break;
    }
    return json_incref(seen);
}

void sitting_set_deadlines(const char *sitting_id, GError **error) {
    db_run(
        error,
        "UPDATE assessments SET deadline_at = CASE WHEN started_at + duration_minutes * 60000 <"
        " due_at THEN started_at + duration_minutes * 60000 ELSE due_at END WHERE sitting_id = $1",
        sitting_id);
}

void assessment_begin_work(const json_t *assessment, GError **error) {
    const char *sitting = json_text_at(assessment, "sitting_id");
    bool is_new = json_text_is(assessment, "status", "ASSIGNED");
    if (json_text_is(assessment, "status", "EXPIRED") ||
        (json_integer_at(assessment, "deadline_ms") <= now_ms() &&
         (is_new || json_text_is(assessment, "status", "IN_PROGRESS"))))
        fail(error, ERROR_CONFLICT, "the time for this assessment is over");
    else if (!is_new && !json_text_is(assessment, "status", "IN_PROGRESS"))
        fail(error, ERROR_CONFLICT, "this assessment has been submitted and is locked");
    else if (!json_text_is(assessment, "application_status", "OPEN"))
        fail(error, ERROR_CONFLICT, "the application is closed");
    if (!is_new)
        return;
    db_run(error, "UPDATE assessments SET status = 'IN_PROGRESS' WHERE id = $1",
           json_at(assessment, "id"));
    db_run(error,
           "UPDATE assessments SET started_at = $2 WHERE sitting_id = $1 AND started_at IS NULL",
           sitting, now_ms());
    sitting_set_deadlines(sitting, error);
    db_notify(json_text_at(assessment, "id"), error);
}

json_t *sitting_parts(const json_t *assessment, GError **error) {
    return db_rows(
        error,
        "SELECT id, challenge_title, status FROM assessments WHERE sitting_id = $1 ORDER BY id",
        json_at(assessment, "sitting_id"));
}

Version *assessment_version(const json_t *assessment, GError **error) {
    return *error ? NULL : version_open(json_text_at(assessment, "version_id"), error);
}

const char *assessment_language(const json_t *assessment, const json_t *body, GError **error) {
    const char *name = json_text_at(json_at(body, "language") ? body : assessment, "language");
    const Language *language = name ? language_find(name) : NULL;
    if (language && list_has_text(json_at(assessment, "languages"), language->name))
        return language->name;
    g_autofree char *allowed = json_to_text(json_at(assessment, "languages"));
    return *error ? NULL : fail_null(error, ERROR_INPUT, "the language must be one of %s", allowed);
}

int64_t due_time(const json_t *body, GError **error) {
    const char *text = json_text_at(body, "due_at");
    int64_t due_ms = now_ms() + USUAL_DAYS * DAY_MS;
    if (text && (!time_parse(text, &due_ms) || due_ms <= now_ms() ||
                 due_ms > now_ms() + MOST_DAYS * DAY_MS))
        fail(error, ERROR_INPUT, "due_at must be an ISO 8601 time within the next %d days",
             MOST_DAYS);
    return due_ms;
}

json_t *counts_of(json_t *rows, const char *const *always) {
    json_t *counts = json_object();
    for (; always && *always; always++)
        json_object_set_new(counts, *always, json_integer(0));
    JSON_EACH (row, rows)
        json_object_set(counts, json_text_at(row, "name"), json_at(row, "total"));
    json_decref(rows);
    return counts;
}

int64_t sum_of_counts(const json_t *counts) {
    int64_t sum = 0;
    const char *name;
    json_t *count;
    json_object_foreach ((json_t *)counts, name, count)
        sum += json_integer_value(count);
    return sum;
}

void set_or_null(json_t *object, const char *key, json_t *value) {
    json_object_set_new(object, key, value ? value : json_null());
}

json_t *whole_list(json_t *items) {
    return json_pack("{so sn}", "items", items, "next_cursor");
}
