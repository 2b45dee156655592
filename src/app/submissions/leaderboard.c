/* A suite run's scores, by the command line's own scoreboard. */
#include "app/evaluation/comparison.h"
#include "app/submissions/submissions.h"
#include "base/list.h"
#include "base/settings.h"
#include "store/db.h"

static json_t *manifest_of(const json_t *run) {
    json_t *models = json_array();
    json_int_t planned = json_integer_at(run, "tasks") * json_integer_at(run, "samples_per_task");
    JSON_EACH (model, json_at(run, "models"))
        json_array_append_new(models, json_pack("{sO sb sI}", "name", model, "demo",
                                                g_str_has_prefix(json_string_value(model), "demo/"),
                                                "planned_samples", planned));
    return json_pack("{sO sO sO sO so sb sb}", "suite", json_at(run, "name"), "suite_tasks",
                     json_at(run, "tasks"), "attempts", json_at(run, "max_attempts"), "options",
                     json_at(run, "options"), "models", models, "generated", true, "unsafe",
                     setting_enabled("unsafe-no-sandbox"));
}

/* A reply without code was never run, so it takes the yardstick of its task's other samples. */
static void share_yardsticks(json_t *samples) {
    json_auto_t *known = json_object();
    for (int pass = 0; pass < 2; pass++)
        JSON_EACH (sample, samples) {
            g_autofree char *task = g_strconcat(json_text_at(sample, "challenge"),
                                                json_text_at(sample, "language"), NULL);
            if (*json_text_or_empty(sample, "tally.yardstick"))
                json_object_set(known, task, json_at(sample, "tally.yardstick"));
            else
                json_object_set(json_at(sample, "tally"), "yardstick",
                                json_object_get(known, task));
        }
}

static Scoreboard *scoreboard_of(const Actor *actor, const char *id, GError **error) {
    json_auto_t *run = suite_run_find(actor, id, error);
    json_auto_t *samples =
        db_rows(error,
                "SELECT challenge_id AS challenge, language, model, tally_json FROM submissions"
                " WHERE suite_run_id = $1 AND tally_json IS NOT NULL",
                id);
    if (!samples)
        return NULL;
    json_auto_t *manifest = manifest_of(run);
    Scoreboard *scores = scoreboard_new(manifest);
    scores->folder = g_strdup(json_text_at(run, "name"));
    share_yardsticks(samples);
    JSON_EACH (sample, samples) {
        json_copy_keys(json_at(sample, "tally"), sample, "challenge language model");
        scoreboard_add(scores, json_at(sample, "tally"), sample_index);
    }
    scoreboard_finish(scores);
    return scores;
}

static int best_first(const void *a, const void *b) {
    Estimate first = {-1}, second = {-1};
    model_score_pass_at_k(*(ModelScore *const *)a, 1, TRY_FIRST, &first);
    model_score_pass_at_k(*(ModelScore *const *)b, 1, TRY_FIRST, &second);
    return (first.mean < second.mean) - (first.mean > second.mean);
}

json_t *suite_runs_leaderboard(const Call *call, GError **error) {
    g_autoptr(Scoreboard) scores = scoreboard_of(call->actor, call->id, error);
    if (!scores)
        return NULL;
    g_ptr_array_sort(scores->models, best_first);
    json_t *models = json_array();
    FOR_EACH (ModelScore, model, scores->models) {
        json_t *entry = model_score_to_json(scores, model);
        json_array_append_new(json_at(entry, "notes"), json_string(model_score_obstacle(model)));
        json_array_append_new(models, entry);
    }
    return json_pack("{so}", "models", models);
}

static bool put_first(Scoreboard *scores, const char *name, GError **error) {
    for (unsigned i = 0; name && i < scores->models->len; i++)
        if (g_str_equal(((ModelScore *)scores->models->pdata[i])->name, name)) {
            g_ptr_array_insert(scores->models, 0, g_ptr_array_steal_index(scores->models, i));
            return true;
        }
    return !name || fail(error, ERROR_INPUT, "the run has no model %.200s", name);
}

json_t *suite_runs_comparison(const Call *call, GError **error) {
    const char *ids[] = {call->id, json_text_at(call->query, "other_run"), NULL};
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)scoreboard_free);
    for (const char **id = ids; *id; id++)
        g_ptr_array_add(runs, scoreboard_of(call->actor, *id, error));
    if (*error || !put_first(runs->pdata[0], json_text_at(call->query, "baseline"), error))
        return NULL;
    g_autoptr(GPtrArray) contenders = contenders_of(runs);
    g_autoptr(GPtrArray) comparisons =
        compare_with_first(contenders, (unsigned)json_integer_at(call->query, "k"), TRY_FIRST);
    json_t *list = json_array();
    FOR_EACH (Comparison, comparison, comparisons)
        json_array_append_new(list, comparison_to_json(comparison));
    return json_pack("{so}", "comparisons", list);
}

/* Every task has every model, and their first samples were made in the models' order. */
json_t *suite_runs_grid(const Call *call, GError **error) {
    json_auto_t *run = suite_run_find(call->actor, call->id, error);
    json_auto_t *cells =
        db_rows(error,
                "SELECT g.*, c.title FROM (SELECT challenge_id, language, MIN(id) AS submission_id,"
                " COUNT(*) FILTER (WHERE first_verdict NOT IN ('RUNNER_UNAVAILABLE', "
                "'GENERATION_FAILED')) AS graded,"
                " COUNT(*) FILTER (WHERE first_verdict = 'ACCEPTED') AS passed FROM submissions"
                " WHERE suite_run_id = $1 GROUP BY challenge_id, language, model) g"
                " JOIN challenges c ON c.id = g.challenge_id ORDER BY g.submission_id",
                call->id);
    json_t *tasks = json_array(), *task = NULL;
    JSON_EACH (row, cells) {
        if (row_index % json_array_size(json_at(run, "models")) == 0) {
            json_array_append_new(tasks, task = json_pack("{s[]}", "cells"));
            json_copy_keys(task, row, "challenge_id title language");
        }
        json_t *cell = json_object();
        json_copy_keys(cell, row, "graded passed submission_id");
        json_array_append_new(json_at(task, "cells"), cell);
    }
    return json_pack("{sO so}", "models", json_at(run, "models"), "tasks", tasks);
}
