#include "app/programs/rewards.h"

#include "app/catalog/catalog.h"
#include "app/evaluation/samples.h"
#include "app/service/scheduler.h"
#include "base/list.h"
#include "base/settings.h"
#include "grading/evidence.h"

/* A challenge that samples are graded against: stored, or given in the request. */
typedef struct {
    Version *version;
    Challenge *given;
    Audience audience;
} Target;

typedef struct {
    const json_t *sample;
    const Target *target;
    Grading grading;
} Item;

typedef struct {
    const Call *call;
    GHashTable *targets; /* by id, or by the text of the definition */
    Item *items;
    json_t *results;
} Batch;

static void target_free(void *data) {
    Target *target = data;
    g_clear_pointer(&target->version, version_unref);
    challenge_free(target->given);
    g_free(target);
}

static Challenge *challenge_of(const Target *target) {
    return target->version ? target->version->challenge : target->given;
}

static void read_given(Target *target, const json_t *definition, GError **error) {
    json_auto_t *record = json_copy((json_t *)definition);
    if (!json_at(record, "task_id"))
        json_set_text(record, "task_id", "given");
    target->given = catalog_parse(record, error);
    target->audience = AUDIENCE_OWNER;
}

static void read_stored(Target *target, const Actor *actor, const char *id, GError **error) {
    json_auto_t *summary = catalog_find(actor, id, error);
    target->version = summary ? version_open(json_text_at(summary, "version_id"), error) : NULL;
    target->audience = json_flag_at(summary, "is_owner") ? AUDIENCE_OWNER : AUDIENCE_OUTSIDER;
}

static const Target *target_of(const Batch *batch, const json_t *sample, GError **error) {
    bool has_its_own = json_at(sample, "challenge") || json_at(sample, "challenge_id");
    const json_t *source = has_its_own ? sample : batch->call->body;
    const json_t *definition = json_at(source, "challenge");
    const char *id = json_text_at(source, "challenge_id");
    if (!definition == !id)
        return fail_null(error, ERROR_INPUT, "give either challenge or challenge_id");
    g_autofree char *key = !has_its_own ? g_strdup("")
                           : id         ? g_strconcat("#", id, NULL)
                                        : json_to_text(definition);
    Target *target = g_hash_table_lookup(batch->targets, key);
    if (target)
        return target;
    target = g_new0(Target, 1);
    g_hash_table_insert(batch->targets, g_steal_pointer(&key), target);
    if (id)
        read_stored(target, batch->call->actor, id, error);
    else
        read_given(target, definition, error);
    if (!*error)
        dispatcher_accepts(scheduler_dispatcher(), challenge_of(target)->kind, error);
    return *error ? NULL : target;
}

/* It never depends on a reply, or a model could fail the whole batch. */
static const Variant *variant_of(const Challenge *challenge, const char *name, GError **error) {
    const Variant *only = NULL;
    unsigned fitting = 0;
    FOR_EACH (Variant, variant, challenge->variants) {
        if (name ? variant->language == language_find(name) : !variant->implied) {
            only = variant;
            fitting++;
        }
    }
    return fitting == 1 ? only
           : name
               ? fail_null(error, ERROR_INPUT, "the challenge cannot be solved in %s", name)
               : fail_null(error, ERROR_INPUT, "the challenge takes several languages; name one");
}

static void read_item(const Batch *batch, const json_t *sample, Item *item, GError **error) {
    const json_t *body = batch->call->body;
    if (!!json_at(sample, "solution") + !!json_at(sample, "completion") +
            !!json_at(sample, "reply") !=
        1)
        fail(error, ERROR_INPUT, "give one of solution, completion and reply");
    const Target *target = *error ? NULL : target_of(batch, sample, error);
    if (!target)
        return;
    const char *language = json_text_at(json_at(sample, "language") ? sample : body, "language");
    const Challenge *challenge = challenge_of(target);
    *item = (Item){sample,
                   target,
                   {challenge, variant_of(challenge, language, error),
                    .stop_at_failure = json_flag_at(body, "stop_at_failure")}};
}

static void take_outcome(size_t index, const Outcome *outcome, void *data) {
    const Batch *batch = data;
    const Item *item = &batch->items[index];
    json_array_set_new(batch->results, index,
                       evidence_for(item->target->audience, &item->grading, outcome));
}

static Job *make_job(size_t index, void *data) {
    const Batch *batch = data;
    const Item *item = &batch->items[index];
    const PlanTask task = {challenge_of(item->target), item->grading.variant};
    g_autoptr(GPtrArray) solution = sample_solution(&task, item->sample);
    if (solution)
        return grading_job(&item->grading, solution);
    json_array_set_new(batch->results, index,
                       evidence_without_run(VERDICT_COMPILE_ERROR, "the reply holds no code"));
    return NULL;
}

json_t *rewards_grade(const Call *call, GError **error) {
    const json_t *samples = json_at(call->body, "samples");
    g_autoptr(GHashTable) targets =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, target_free);
    g_autofree Item *items = g_new0(Item, json_array_size(samples));
    json_auto_t *results = json_array();
    Batch batch = {call, targets, items, results};
    JSON_EACH (sample, samples) {
        read_item(&batch, sample, &items[sample_index], error);
        if (*error) {
            g_prefix_error(error, "samples[%zu]: ", sample_index);
            return NULL;
        }
        json_array_append_new(results, json_null());
    }
    scheduler_run_series(&(Ticket){call->actor->id, PRIORITY_BATCH},
                         &(JobSeries){json_array_size(samples), make_job, take_outcome, &batch});
    return json_pack("{sO}", "results", results);
}
