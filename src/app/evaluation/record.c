#include "app/evaluation/record.h"

#include "base/json.h"
#include "challenge/solution.h"

json_t *record_attempt(const Sample *sample, const json_t *grade, const GPtrArray *solution,
                       const Reply *reply) {
    json_t *attempt = json_copy((json_t *)grade);
    solution_to_json(solution, attempt);
    if (reply)
        json_object_update_new(attempt, model_reply_to_json(sample->entrant->model, reply));
    return attempt;
}

/* As human-eval words it, for the scripts that read its results. */
static char *legacy_result(const json_t *attempt) {
    if (json_is_true(json_at(attempt, "passed")))
        return g_strdup("passed");
    return json_text_is(attempt, "verdict", verdict_name(VERDICT_TIME_LIMIT_EXCEEDED))
               ? g_strdup("timed out")
               : g_strconcat("failed: ", json_text_or_empty(attempt, "message"), NULL);
}

static void add_repairs(json_t *record, const json_t *attempts) {
    json_t *repairs = json_copy((json_t *)attempts);
    const json_t *last = json_array_get(attempts, json_array_size(attempts) - 1);
    json_array_remove(repairs, 0);
    json_object_set(record, "repaired_passed", json_at(last, "passed"));
    json_object_set(record, "repaired_verdict", json_at(last, "verdict"));
    json_object_set_new(record, "repairs", repairs);
}

/* A field whose name is taken is kept as sample_NAME. */
static void add_own_fields(json_t *record, const json_t *source) {
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)source, name, value) {
        const json_t *ours = json_object_get(record, name);
        if (!ours && !g_str_equal(name, "result_key")) {
            json_object_set(record, name, value);
        } else if (!json_equal(ours, value)) {
            g_autoptr(GString) other = g_string_new(name);
            while (json_object_get(source, other->str) || json_object_get(record, other->str))
                g_string_prepend(other, "sample_");
            json_object_set(record, other->str, value);
        }
    }
}

json_t *record_new(const Plan *plan, const Sample *sample, const json_t *attempts,
                   const json_t *source) {
    const PlanTask *task = sample->task;
    json_t *record = json_object(), *first = json_array_get(attempts, 0);
    json_set_text(record, "task_id", task->challenge->id);
    json_object_set(record, "task_id", json_at(source, "task_id"));
    json_set_text(record, "model", sample->entrant->name);
    json_set_text(record, "language", task->variant->language->name);
    json_object_set_new(record, "sample_index", json_integer(sample->index));
    json_object_update(record, first);
    g_autofree char *result = legacy_result(first);
    json_set_text(record, "result", result);
    json_set_text(record, "challenge", task->challenge->id);
    json_set_text(record, "yardstick", task->yardstick);
    if (sample->entrant->model && model_is_demo(sample->entrant->model))
        json_object_set(record, "demo", json_true());
    if (sample->entrant->fallback)
        json_object_set(record, "fallback", json_true());
    if (plan->request->attempts > 1)
        add_repairs(record, attempts);
    add_own_fields(record, source);
    return record;
}
