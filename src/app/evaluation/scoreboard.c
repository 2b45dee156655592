#include "app/evaluation/scoreboard.h"

#include "app/evaluation/run_folder.h"
#include "base/error.h"
#include "base/json.h"
#include "base/list.h"

static void task_free(void *data) {
    TaskScore *task = data;
    g_free(task->key);
    g_free(task->challenge);
    g_free(task->language);
    g_free(task->yardstick);
    g_free(task);
}

static void model_score_free(void *data) {
    ModelScore *model = data;
    g_hash_table_unref(model->task_by_key);
    g_ptr_array_unref(model->tasks);
    failures_free(model->failures);
    g_free(model);
}

Scoreboard *scoreboard_new(json_t *manifest) {
    Scoreboard *scores = g_new(Scoreboard, 1);
    *scores = (Scoreboard){
        .manifest = json_incref(manifest),
        .models = g_ptr_array_new_with_free_func(model_score_free),
        .suite = json_text_or_empty(manifest, "suite"),
        .suite_tasks = (unsigned)json_integer_at(manifest, "suite_tasks"),
        .attempts = (unsigned)json_integer_at(manifest, "attempts"),
        .generated = json_is_true(json_at(manifest, "generated")),
    };
    size_t i;
    const json_t *entry;
    json_array_foreach (json_at(manifest, "models"), i, entry) {
        ModelScore *model = g_new(ModelScore, 1);
        *model = (ModelScore){
            .name = json_text_or_empty(entry, "name"),
            .entry = entry,
            .demo = json_is_true(json_at(entry, "demo")),
            .fallback = json_is_true(json_at(entry, "fallback")),
            .tasks = g_ptr_array_new_with_free_func(task_free),
            .task_by_key = g_hash_table_new(g_str_hash, g_str_equal),
            .planned_samples = (unsigned)json_integer_at(entry, "planned_samples"),
            .failures = failures_new(),
        };
        g_ptr_array_add(scores->models, model);
    }
    return scores;
}

static bool read_verdicts(const Scoreboard *scores, const json_t *record,
                          Verdict verdicts[TRY_COUNT]) {
    const char *last = scores->attempts > 1 ? "repaired_verdict" : "verdict";
    return verdict_parse(json_text_or_empty(record, "verdict"), &verdicts[TRY_FIRST]) &&
           verdict_parse(json_text_or_empty(record, last), &verdicts[TRY_LAST]);
}

bool record_has_fault(const json_t *record, const Scoreboard *scores) {
    Verdict verdicts[TRY_COUNT];
    return read_verdicts(scores, record, verdicts) && verdict_is_fault(verdicts[TRY_LAST]);
}

static TaskScore *task_of(ModelScore *model, const json_t *record, size_t order) {
    const char *challenge = json_text_or_empty(record, "challenge");
    const char *language = json_text_or_empty(record, "language");
    g_autofree char *key = g_strconcat(language, " ", challenge, NULL);
    TaskScore *task = g_hash_table_lookup(model->task_by_key, key);
    if (!task) {
        task = g_new(TaskScore, 1);
        *task = (TaskScore){g_steal_pointer(&key), g_strdup(challenge), g_strdup(language),
                            g_strdup(json_text_or_empty(record, "yardstick")), order};
        g_ptr_array_add(model->tasks, task);
        g_hash_table_insert(model->task_by_key, task->key, task);
    }
    task->order = MIN(task->order, order);
    return task;
}

static void add_reply(ModelScore *model, const json_t *attempt) {
    g_autoptr(Reply) reply = reply_from_json(attempt);
    usage_add(&model->usage, &reply->usage);
    if (reply->requests == 1)
        model->longest_reply = MAX(model->longest_reply, reply->usage.output);
    model->replies += reply->finish != FINISH_FAILED;
    model->truncated += reply->finish == FINISH_TRUNCATED;
    model->refused += reply->finish == FINISH_REFUSED;
    model->latency_ms += reply->finish != FINISH_FAILED ? reply->latency_ms : 0;
    model->priced |= json_is_number(json_at(attempt, "cost_usd"));
    model->cost_usd += json_number_value(json_at(attempt, "cost_usd"));
}

static void add_replies(ModelScore *model, const json_t *record) {
    add_reply(model, record);
    size_t i;
    const json_t *repair;
    json_array_foreach (json_at(record, "repairs"), i, repair)
        add_reply(model, repair);
}

bool scoreboard_add(Scoreboard *scores, const json_t *record, size_t order) {
    ModelScore *model = NULL;
    FOR_EACH (ModelScore, candidate, scores->models)
        model = json_text_is(record, "model", candidate->name) ? candidate : model;
    Verdict verdicts[TRY_COUNT];
    if (!model || !json_text_at(record, "challenge") || !read_verdicts(scores, record, verdicts))
        return false;
    TaskScore *task = task_of(model, record, order);
    model->samples++;
    task->samples++;
    task->graded += !verdict_is_fault(verdicts[TRY_FIRST]);
    for (Try try = 0; try < TRY_COUNT; try++) {
        model->verdicts[try][verdicts[try]]++;
        task->passed[try] += verdicts[try] == VERDICT_ACCEPTED;
    }
    if (scores->generated)
        add_replies(model, record);
    if (verdicts[TRY_FIRST] != VERDICT_ACCEPTED) {
        bool cut = scores->generated && json_text_is(record, "finish", "truncated");
        g_autofree char *cause = failure_cause(record, cut);
        failures_add(model->failures, verdicts[TRY_FIRST], cause,
                     &(FailedSample){task->challenge, task->language, order});
    }
    return true;
}

static int by_order(const void *a, const void *b) {
    size_t first = (*(TaskScore *const *)a)->order, second = (*(TaskScore *const *)b)->order;
    return (first > second) - (first < second);
}

void scoreboard_finish(Scoreboard *scores) {
    const char *language = NULL;
    for (unsigned i = scores->models->len; i-- > 0;) {
        ModelScore *model = scores->models->pdata[i];
        g_ptr_array_sort(model->tasks, by_order);
        failures_sort(model->failures);
        FOR_EACH (TaskScore, task, model->tasks) {
            scores->several_languages |= language && !g_str_equal(language, task->language);
            language = task->language;
        }
        if (model->fallback && model->samples == 0)
            g_ptr_array_remove_index(scores->models, i);
    }
}

char *scoreboard_task_name(const Scoreboard *scores, const char *challenge, const char *language) {
    return scores->several_languages ? g_strdup_printf("%s (%s)", challenge, language)
                                     : g_strdup(challenge);
}

bool scoreboard_scan(const Scoreboard *scores, JournalVisitor visit, void *data, GError **error) {
    g_autofree char *path = g_build_filename(scores->folder, RUN_RESULTS, NULL);
    g_autoptr(Journal) results = journal_open_to_read(path, error);
    return results && journal_scan(results, visit, data, error);
}

static bool add_line(const JournalLine *line, void *data, GError **error) {
    Scoreboard *scores = data;
    return scoreboard_add(scores, line->record, line->number) ||
           fail(error, ERROR_INPUT, "%s/%s:%zu: not a result of this run", scores->folder,
                RUN_RESULTS, line->number);
}

Scoreboard *scoreboard_load(const char *folder, GError **error) {
    json_auto_t *manifest = run_manifest_read(folder, error);
    if (!manifest)
        return NULL;
    g_autoptr(Scoreboard) scores = scoreboard_new(manifest);
    scores->folder = g_strdup(folder);
    if (!scoreboard_scan(scores, add_line, scores, error))
        return NULL;
    scoreboard_finish(scores);
    return g_steal_pointer(&scores);
}

void scoreboard_free(Scoreboard *scores) {
    if (!scores)
        return;
    g_ptr_array_unref(scores->models);
    json_decref(scores->manifest);
    g_free(scores->folder);
    g_free(scores);
}
