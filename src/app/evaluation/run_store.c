#include "app/evaluation/run_store.h"

#include <stdio.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/error.h"
#include "base/json.h"
#include "base/settings.h"

struct RunStore {
    const RunFolder *folder;
    const Plan *plan;
    Journal *results, *replies;
    Place *places;            /* of each sample's result */
    GHashTable *reply_places; /* key to Place, for the replies of earlier commands */
    unsigned reused, replaced;
};

typedef struct {
    RunStore *store;
    Scoreboard *scores;
    GHashTable *numbers; /* result key to sample number + 1 */
    Journal *replaced;
    bool dropped;
} Takeover;

static Journal *open_in(const RunFolder *folder, const char *name, GError **error) {
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    return journal_open(path, error);
}

/* Everything that goes into a sample's line. */
static char *result_key(const Plan *plan, const Sample *sample) {
    Digest digest;
    digest_init(&digest);
    digest_add_text(&digest, ASSAY_VERSION);
    digest_add_text(&digest, sample->key);
    digest_add_text(&digest, sample->entrant->name);
    digest_add_text(&digest, sample->task->challenge->id);
    digest_add_text(&digest, sample->task->yardstick);
    digest_add_number(&digest, sample->index);
    digest_add_number(&digest, plan->request->attempts);
    digest_add_number(&digest, setting_enabled("unsafe-no-sandbox"));
    const Model *model = sample->entrant->model;
    if (model && model->price.known) {
        digest_add_number(&digest, model->price.input);
        digest_add_number(&digest, model->price.cached);
        digest_add_number(&digest, model->price.output);
    }
    return digest_finish(&digest);
}

static GHashTable *number_samples(const Plan *plan) {
    GHashTable *numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < plan->samples->len; i++)
        g_hash_table_insert(numbers, result_key(plan, plan_sample(plan, i)),
                            GUINT_TO_POINTER(i + 1));
    return numbers;
}

static bool move_aside(Takeover *takeover, Place place, GError **error) {
    RunStore *store = takeover->store;
    store->replaced++;
    if (!takeover->replaced)
        takeover->replaced = open_in(store->folder, RUN_REPLACED, error);
    return takeover->replaced && journal_copy(takeover->replaced, store->results, &place, error);
}

static bool take_over(const JournalLine *line, void *data, GError **error) {
    Takeover *takeover = data;
    RunStore *store = takeover->store;
    if (!takeover->numbers)
        takeover->numbers = number_samples(store->plan);
    unsigned found = GPOINTER_TO_UINT(
        g_hash_table_lookup(takeover->numbers, json_text_or_empty(line->record, "result_key")));
    if (found && record_has_fault(line->record, takeover->scores)) {
        takeover->dropped = true;
        return true;
    }
    if (!found || store->places[found - 1].size > 0 ||
        !scoreboard_add(takeover->scores, line->record, found - 1))
        return move_aside(takeover, line->place, error);
    store->places[found - 1] = line->place;
    store->reused++;
    return true;
}

/* Replaces the file in one step, with the known results in the plan's order. */
static bool rewrite(RunStore *store, GError **error) {
    g_autofree char *path = g_build_filename(store->folder->path, RUN_RESULTS, NULL);
    g_autofree char *draft = g_strconcat(path, ".new", NULL);
    unlink(draft);
    g_autoptr(Journal) sorted = journal_open(draft, error);
    bool ok = sorted;
    for (unsigned i = 0; ok && i < store->plan->samples->len; i++)
        ok = !store->places[i].size ||
             journal_copy(sorted, store->results, &store->places[i], error);
    if (ok && rename(draft, path) != 0)
        ok = fail_errno(error, ERROR_UNAVAILABLE, "cannot replace %s", path);
    if (!ok) {
        unlink(draft);
        return false;
    }
    journal_close(store->results);
    store->results = g_steal_pointer(&sorted);
    return true;
}

static bool load_results(RunStore *store, Scoreboard *scores, GError **error) {
    if (!(store->results = open_in(store->folder, RUN_RESULTS, error)))
        return false;
    Takeover takeover = {store, scores};
    bool ok = journal_scan(store->results, take_over, &takeover, error);
    g_clear_pointer(&takeover.numbers, g_hash_table_unref);
    journal_close(takeover.replaced);
    return ok && (!(takeover.dropped || store->replaced) || rewrite(store, error));
}

static bool index_reply(const JournalLine *line, void *places, G_GNUC_UNUSED GError **error) {
    const char *key = json_text_at(line->record, "key");
    if (key && json_text_at(line->record, "reply"))
        g_hash_table_insert(places, g_strdup(key), g_memdup2(&line->place, sizeof line->place));
    return true;
}

static bool load_replies(RunStore *store, GError **error) {
    if (!plan_is_paid(store->plan))
        return true;
    store->replies = open_in(store->folder, RUN_REPLIES, error);
    return store->replies && journal_scan(store->replies, index_reply, store->reply_places, error);
}

RunStore *run_store_open(const RunFolder *folder, const Plan *plan, Scoreboard *scores,
                         GError **error) {
    RunStore *store = g_new(RunStore, 1);
    *store = (RunStore){
        .folder = folder,
        .plan = plan,
        .places = g_new0(Place, plan->samples->len),
        .reply_places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
    };
    if (folder && !(load_results(store, scores, error) && load_replies(store, error)))
        g_clear_pointer(&store, run_store_close);
    return store;
}

void run_store_close(RunStore *store) {
    if (!store)
        return;
    journal_close(store->results);
    journal_close(store->replies);
    g_free(store->places);
    g_hash_table_unref(store->reply_places);
    g_free(store);
}

unsigned run_store_reused(const RunStore *store) {
    return store->reused;
}

unsigned run_store_replaced(const RunStore *store) {
    return store->replaced;
}

bool run_store_has_result(const RunStore *store, unsigned sample_number) {
    return store->places[sample_number].size > 0;
}

bool run_store_add_result(RunStore *store, unsigned sample_number, json_t *record, GError **error) {
    if (!store->results)
        return true;
    g_autofree char *key = result_key(store->plan, plan_sample(store->plan, sample_number));
    json_set_text(record, "result_key", key);
    return journal_append(store->results, record, &store->places[sample_number], error);
}

bool run_store_sort(RunStore *store, GError **error) {
    int64_t last = 0;
    for (unsigned i = 0; i < store->plan->samples->len; i++) {
        if (store->places[i].size && store->places[i].offset < last)
            return rewrite(store, error);
        last = MAX(last, store->places[i].offset);
    }
    return true;
}

bool run_store_find_reply(const RunStore *store, const char *key, Reply **reply, GError **error) {
    const Place *place = g_hash_table_lookup(store->reply_places, key);
    json_auto_t *record = place ? journal_read(store->replies, *place, error) : NULL;
    *reply = record ? reply_from_json(record) : NULL;
    return record || !place;
}

bool run_store_add_reply(RunStore *store, const char *key, const Sample *sample, unsigned attempt,
                         const Reply *reply, GError **error) {
    if (!store->replies || model_is_demo(sample->entrant->model))
        return true;
    json_auto_t *record =
        json_pack("{si ss ss ss si si}", "format", RUN_FORMAT, "key", key, "model",
                  sample->entrant->name, "language", sample->task->variant->language->name,
                  "sample_index", (int)sample->index, "attempt", (int)attempt);
    json_set_text(record, "task_id", sample->task->challenge->id);
    json_object_update_new(record, reply_to_json(reply));
    return journal_append(store->replies, record, NULL, error);
}

bool run_store_sync(RunStore *store, GError **error) {
    return !store->replies || journal_sync(store->replies, error);
}
