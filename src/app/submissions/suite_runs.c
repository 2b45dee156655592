#include <string.h>

#include "app/catalog/catalog.h"
#include "app/service/rate.h"
#include "app/submissions/models.h"
#include "app/submissions/results.h"
#include "app/submissions/steps.h"
#include "app/submissions/submissions.h"
#include "base/clock.h"
#include "base/digest.h"
#include "base/list.h"

static Query *query_for(const Actor *actor) {
    Query *query = query_new(
        "SELECT r.id, r.name, r.organisation_id, u.name AS user_name, r.models_json, "
        "r.options_json,"
        " r.tasks, r.samples_per_task, r.max_attempts, r.total, r.done, r.passed, r.faults,"
        " CASE WHEN r.is_cancelled = 1 THEN 'cancelled' WHEN r.done < r.total THEN 'running'"
        " ELSE 'finished' END AS status, r.done = r.total AS is_final, r.created_at, r.finished_at"
        " FROM suite_runs r LEFT JOIN users u ON u.id = r.user_id");
    query_where(query, "r.organisation_id = ?", actor_scope(actor));
    if (actor->role == ROLE_MEMBER)
        query_and(query,
                  "NOT EXISTS (SELECT 1 FROM suite_run_challenges WHERE suite_run_id = r.id AND"
                  " challenge_id IN (SELECT id FROM challenges WHERE visibility = 'reserved'))");
    return query;
}

json_t *suite_run_find(const Actor *actor, const char *id, GError **error) {
    g_autoptr(Query) query = query_for(actor);
    query_where(query, "r.id = ?", id);
    return query_one(query, "suite run", error);
}

json_t *suite_runs_get(const Call *call, GError **error) {
    return suite_run_find(call->actor, call->id, error);
}

json_t *suite_runs_list(const Call *call, GError **error) {
    g_autoptr(Query) query = query_for(call->actor);
    return query_page(query, "r.id", call->query, error);
}

/* A challenge in one language. */
typedef struct {
    Version *version;
    const Variant *variant;
} SuiteTask;

static void task_free(void *task) {
    version_unref(((SuiteTask *)task)->version);
    g_free(task);
}

static bool is_posed(const Challenge *challenge, const Variant *variant, const json_t *asked) {
    JSON_EACH (name, asked)
        if (g_str_equal(json_string_value(name), variant->language->name))
            return true;
    return !asked && variant_is_usual(challenge, variant);
}

static json_t *chosen_challenges(const Call *call, GError **error) {
    const json_t *ids = json_at(call->body, "challenge_ids");
    g_autoptr(Query) query = catalog_search(call->actor, call->body);
    json_auto_t *matching = query_rows(query, "ORDER BY c.id", error), *wanted = json_object();
    if (!ids)
        return json_incref(matching);
    JSON_EACH (id, ids)
        json_object_set(wanted, json_string_value(id), id);
    json_t *chosen = json_array();
    JSON_EACH (challenge, matching)
        if (json_object_del(wanted, json_text_at(challenge, "id")) == 0)
            json_array_append(chosen, challenge);
    if (json_object_size(wanted) && !json_at(call->body, "suite") && !json_at(call->body, "tag"))
        fail(error, ERROR_NOT_FOUND, "there is no challenge %.100s",
             json_object_iter_key(json_object_iter(wanted)));
    return chosen;
}

static GPtrArray *choose_tasks(const Call *call, GError **error) {
    GPtrArray *tasks = g_ptr_array_new_with_free_func(task_free);
    json_auto_t *challenges = chosen_challenges(call, error);
    JSON_EACH (challenge, challenges) {
        g_autoptr(Version) version = version_open(json_text_at(challenge, "version_id"), error);
        if (!version ||
            !dispatcher_accepts(scheduler_dispatcher(), version->challenge->kind, error))
            return tasks;
        FOR_EACH (Variant, variant, version->challenge->variants)
            if (is_posed(version->challenge, variant, json_at(call->body, "languages")))
                g_ptr_array_add(tasks,
                                g_memdup2(&(SuiteTask){g_atomic_rc_box_acquire(version), variant},
                                          sizeof(SuiteTask)));
    }
    if (tasks->len == 0)
        fail(error, ERROR_INPUT, "no challenge matches");
    return tasks;
}

static const char *own_key_for(const Call *call, const char *label) {
    g_autofree char *provider = g_ascii_strdown(label, (gssize)strcspn(label, "/"));
    return json_string_value(json_object_get(json_at(call->body, "api_keys"), provider));
}

static json_t *check_models(const Call *call, int64_t samples, GError **error) {
    json_t *labels = json_array();
    int64_t charged = 0;
    JSON_EACH (given, json_at(call->body, "models")) {
        const ModelChoice choice = {json_string_value(given), json_at(call->body, "options"),
                                    own_key_for(call, json_string_value(given))};
        g_autofree char *label = model_choice_check(&choice, samples, &charged, error);
        JSON_EACH (earlier, labels)
            if (g_strcmp0(json_string_value(earlier), label) == 0)
                fail(error, ERROR_INPUT, "%s is given twice", label);
        json_array_append_new(labels, json_string(label));
    }
    quota_covers(call->actor, charged, error);
    return labels;
}

/* The models take turns, so that all have the same tasks at any time. */
static void start_samples(const Call *call, const char *id, const SuiteTask *task,
                          const json_t *models, GError **error) {
    db_run(error, "INSERT INTO suite_run_challenges VALUES ($1, $2) ON CONFLICT DO NOTHING",
           task->version->challenge_id, id);
    for (int64_t i = 0; i < json_integer_at(call->body, "samples_per_task") && !*error; i++)
        JSON_EACH (model, models)
            g_free(submission_start(
                &(NewSubmission){call->actor, task->version, task->variant, NULL,
                                 json_string_value(model), json_at(call->body, "options"),
                                 own_key_for(call, json_string_value(model)),
                                 json_integer_at(call->body, "max_attempts"), id, i},
                error));
}

json_t *suite_runs_create(const Call *call, GError **error) {
    const json_t *body = call->body;
    if (!json_at(body, "challenge_ids") && !json_at(body, "suite") && !json_at(body, "tag"))
        return fail_null(error, ERROR_INPUT, "give \"challenge_ids\", \"suite\" or \"tag\"");
    rate_take_work(call->actor, error);
    g_autoptr(GPtrArray) tasks = choose_tasks(call, error);
    int64_t samples = tasks->len * json_integer_at(body, "samples_per_task");
    json_auto_t *models = check_models(call, samples, error), *none = json_object();
    int64_t total = samples * (int64_t)json_array_size(models);
    if (*error || !queue_admit(call->actor->id, total, error))
        return NULL;
    g_autofree char *id = id_new();
    g_auto(Transaction) transaction = db_begin(error);
    db_run(
        error,
        "INSERT INTO suite_runs (id, organisation_id, user_id, name, models_json, options_json, "
        "tasks,"
        " samples_per_task, max_attempts, total, created_at)"
        " VALUES ($1, $2, $3, COALESCE($4, $5, $6, 'Suite run'), $7, $8, $9, $10, $11, $12, $13)",
        id, call->actor->organisation_id, call->actor->id, json_text_at(body, "name"),
        json_text_at(body, "suite"), json_text_at(body, "tag"), models,
        json_at(body, "options") ? json_at(body, "options") : none, tasks->len,
        json_at(body, "samples_per_task"), json_at(body, "max_attempts"), total, now_ms());
    FOR_EACH (SuiteTask, task, tasks)
        start_samples(call, id, task, models, error);
    db_commit(&transaction, error);
    return suite_run_find(call->actor, id, error);
}

json_t *suite_runs_cancel(const Call *call, GError **error) {
    json_auto_t *run = suite_run_find(call->actor, call->id, error);
    if (json_flag_at(run, "is_final"))
        return fail_null(error, ERROR_CONFLICT, "it has ended already");
    g_auto(Transaction) transaction = db_begin(error);
    db_lock(call->id, error);
    db_run(
        error,
        "DELETE FROM tasks WHERE subject IN (SELECT id FROM submissions WHERE suite_run_id = $1)",
        call->id);
    int64_t ended = db_run(error,
                           "UPDATE submissions SET status = 'cancelled', finished_at = $2"
                           " WHERE suite_run_id = $1 AND finished_at IS NULL",
                           call->id, now_ms());
    results_count(call->id, ended, false, false, error);
    db_run(error, "UPDATE suite_runs SET is_cancelled = 1 WHERE id = $1", call->id);
    db_commit(&transaction, error);
    return suite_run_find(call->actor, call->id, error);
}
