#include "app/evaluation/evaluation.h"

#include <string.h>

#include "app/evaluation/grader.h"
#include "app/evaluation/record.h"
#include "app/evaluation/run_store.h"
#include "app/evaluation/samples.h"
#include "base/digest.h"
#include "base/json.h"
#include "base/list.h"
#include "llm/client.h"
#include "llm/extract.h"
#include "llm/prompt.h"

enum {
    MOST_UNDER_WAY = 1024, /* samples in memory, beyond the requests to models */
    STARTS_PER_STEP = 256,
    STEP_MICROSECONDS = 100000,
    SYNC_MICROSECONDS = 2 * G_USEC_PER_SEC,
};

/* A source of samples: one model, or the file. */
typedef struct {
    const Entrant *entrant; /* NULL for the file */
    Client *client;
    unsigned next, end; /* the samples not yet started */
    unsigned asking;    /* requests whose replies are not yet saved */
    char *stop_reason;
} Lane;

/* A sample under way. */
typedef struct {
    Mail mail; /* its reply */
    Evaluation *evaluation;
    Lane *lane;
    unsigned number;
    const Sample *sample;
    json_t *source;   /* its line in the samples file */
    json_t *messages; /* or its chat so far */
    char *reply_key;
    Reply *reply;
    GPtrArray *solution;
    json_t *attempts;
} Work;

struct Evaluation {
    const Plan *plan;
    const RunFolder *folder;
    Scoreboard *scores;
    RunStore *store;
    GAsyncQueue *mailbox;
    Grader *grader;
    GPtrArray *lanes;
    Lane *fallback;
    bool *started; /* for each sample */
    GHashTable *under_way;
    unsigned most_under_way;
    Progress progress;
    int64_t synced_at;
};

static bool start(Evaluation *evaluation, Lane *lane, unsigned number, GError **error);
static bool ask(Work *work, GError **error);

static void work_free(void *data) {
    Work *work = data;
    json_decref(work->source);
    json_decref(work->messages);
    json_decref(work->attempts);
    g_free(work->reply_key);
    reply_free(work->reply);
    g_clear_pointer(&work->solution, g_ptr_array_unref);
    g_free(work);
}

static Verdict verdict_of(const json_t *grade) {
    Verdict verdict = VERDICT_RUNNER_UNAVAILABLE;
    verdict_parse(json_text_or_empty(grade, "verdict"), &verdict);
    return verdict;
}

static unsigned attempt_number(const Work *work) {
    return (unsigned)json_array_size(work->attempts) + 1;
}

static bool start_fallback(Evaluation *evaluation, unsigned number, GError **error) {
    const Entrant *failed = plan_sample(evaluation->plan, number)->entrant;
    number = number - failed->first_sample + evaluation->fallback->entrant->first_sample;
    if (evaluation->started[number] || evaluation->fallback->stop_reason)
        return true;
    evaluation->progress.total++;
    return start(evaluation, evaluation->fallback, number, error);
}

static bool finish(Work *work, GError **error) {
    Evaluation *evaluation = work->evaluation;
    unsigned number = work->number;
    json_auto_t *record = record_new(evaluation->plan, work->sample, work->attempts, work->source);
    g_hash_table_remove(evaluation->under_way, work);
    if (!run_store_add_result(evaluation->store, number, record, error))
        return false;
    scoreboard_add(evaluation->scores, record, number);
    evaluation->progress.done++;
    return verdict_of(record) != VERDICT_GENERATION_FAILED || !evaluation->fallback ||
           start_fallback(evaluation, number, error);
}

/* The key follows from the replies, not from the feedback, whose details may vary between runs. */
static bool ask_to_repair(Work *work, const char *feedback, GError **error) {
    Digest digest;
    digest_init(&digest);
    digest_add_text(&digest, work->reply_key);
    digest_add_text(&digest, work->reply->text);
    digest_add_text(&digest, work->sample->task->challenge->version);
    g_free(work->reply_key);
    work->reply_key = digest_finish(&digest);
    json_set_text(json_array_get(work->attempts, attempt_number(work) - 2), "feedback", feedback);
    chat_add_repair(work->messages, work->reply->text, feedback);
    g_clear_pointer(&work->reply, reply_free);
    g_clear_pointer(&work->solution, g_ptr_array_unref);
    return ask(work, error);
}

static bool on_feedback(void *data, const json_t *grade, GError **error) {
    Work *work = data;
    if (json_text_at(grade, "feedback"))
        return ask_to_repair(work, json_text_at(grade, "feedback"), error);
    json_array_append_new(work->attempts, record_attempt(work->sample, grade, NULL, NULL));
    return finish(work, error);
}

static bool repair(Work *work, GError **error) {
    const PlanTask *task = work->sample->task;
    const Grading visible = {task->challenge, task->variant, .visible_only = true};
    if (work->solution && grading_has_tests(&visible))
        return grader_add(work->evaluation->grader, &visible, work->solution, on_feedback, work,
                          error);
    g_autofree char *feedback =
        work->solution ? prompt_for_repair(NULL) : prompt_for_missing_code();
    return ask_to_repair(work, feedback, error);
}

static bool on_grade(void *data, const json_t *grade, GError **error) {
    Work *work = data;
    Verdict verdict = verdict_of(grade);
    bool again = verdict != VERDICT_ACCEPTED && !verdict_is_fault(verdict) &&
                 attempt_number(work) < work->evaluation->plan->request->attempts;
    json_array_append_new(work->attempts,
                          record_attempt(work->sample, grade, work->solution, work->reply));
    return again ? repair(work, error) : finish(work, error);
}

static bool grade_solution(Work *work, GError **error) {
    const PlanTask *task = work->sample->task;
    if (work->solution)
        return grader_add(work->evaluation->grader, &(Grading){task->challenge, task->variant},
                          work->solution, on_grade, work, error);
    const char *message;
    Verdict verdict = reply_verdict_without_code(work->reply, &message);
    json_auto_t *grade = grade_without_run(verdict, message);
    return on_grade(work, grade, error);
}

static bool grade_reply(Work *work, GError **error) {
    const PlanTask *task = work->sample->task;
    const char *text = work->reply->text;
    if (work->reply->finish != FINISH_FAILED)
        work->solution =
            extract_solution(task->challenge, task->variant, (Span){text, strlen(text)});
    return grade_solution(work, error);
}

static bool save_reply(const Work *work, GError **error) {
    return work->reply->finish == FINISH_FAILED ||
           run_store_add_reply(work->evaluation->store, work->reply_key, work->sample,
                               attempt_number(work), work->reply, error);
}

static bool deliver_reply(Mail *mail, GError **error) {
    Work *work = (Work *)mail;
    work->lane->asking--;
    if (work->reply->model_stopped && !work->lane->stop_reason)
        work->lane->stop_reason = g_strdup(work->reply->message);
    return save_reply(work, error) && grade_reply(work, error);
}

static void on_reply(Reply *reply, void *data) {
    Work *work = data;
    work->reply = reply;
    g_async_queue_push(work->evaluation->mailbox, work);
}

static bool ask(Work *work, GError **error) {
    if (!run_store_find_reply(work->evaluation->store, work->reply_key, &work->reply, error))
        return false;
    if (work->reply)
        return grade_reply(work, error);
    const PlanTask *task = work->sample->task;
    work->lane->asking++;
    client_ask(work->lane->client,
               &(Chat){work->messages, work->sample->index, task->challenge, task->variant},
               on_reply, work);
    return true;
}

static bool start(Evaluation *evaluation, Lane *lane, unsigned number, GError **error) {
    const Plan *plan = evaluation->plan;
    const Sample *sample = plan_sample(plan, number);
    Work *work = g_new(Work, 1);
    *work = (Work){{deliver_reply}, evaluation, lane, number, sample, .attempts = json_array()};
    g_hash_table_add(evaluation->under_way, work);
    evaluation->started[number] = true;
    if (!lane->client) {
        if (!(work->source = journal_read(plan->spool, sample->source, error)))
            return false;
        work->solution = sample_solution(sample->task, work->source);
        return grade_solution(work, error);
    }
    g_autofree char *prompt =
        prompt_for_task(plan->template, sample->task->challenge, sample->task->variant);
    work->messages = json_array();
    chat_add_message(work->messages, "user", prompt);
    work->reply_key = g_strdup(sample->key);
    return ask(work, error);
}

/* A model that has stopped fails each sample at once, which is how they reach the fallback. */
static bool has_more(const Evaluation *evaluation, const Lane *lane) {
    bool covered = evaluation->fallback && !evaluation->fallback->stop_reason;
    return lane->next < lane->end && (!lane->stop_reason || covered);
}

static bool has_room(const Evaluation *evaluation, const Lane *lane) {
    return g_hash_table_size(evaluation->under_way) < evaluation->most_under_way &&
           (lane->client ? lane->asking < lane->entrant->model->concurrency
                         : grader_is_hungry(evaluation->grader));
}

/* The lanes take turns. Sets `exhausted` if nothing more can start for now. */
static bool start_some(Evaluation *evaluation, bool *exhausted, GError **error) {
    for (int turn = 0; turn < STARTS_PER_STEP && !*exhausted; turn++) {
        *exhausted = true;
        FOR_EACH (Lane, lane, evaluation->lanes) {
            if (!has_more(evaluation, lane) || !has_room(evaluation, lane))
                continue;
            *exhausted = false;
            unsigned number = lane->next++;
            if (!evaluation->started[number] && !start(evaluation, lane, number, error))
                return false;
        }
    }
    return true;
}

bool evaluation_is_over(const Evaluation *evaluation) {
    FOR_EACH (Lane, lane, evaluation->lanes)
        if (has_more(evaluation, lane))
            return false;
    return g_hash_table_size(evaluation->under_way) == 0;
}

bool evaluation_step(Evaluation *evaluation, GError **error) {
    bool exhausted = false;
    if (!start_some(evaluation, &exhausted, error))
        return false;
    bool waits = exhausted && !evaluation_is_over(evaluation);
    Mail *mail = g_async_queue_timeout_pop(evaluation->mailbox, waits ? STEP_MICROSECONDS : 0);
    if (mail && !mail->deliver(mail, error))
        return false;
    int64_t now = g_get_monotonic_time();
    if (now - evaluation->synced_at < SYNC_MICROSECONDS)
        return true;
    evaluation->synced_at = now;
    return run_store_sync(evaluation->store, error);
}

static void lane_free(void *data) {
    Lane *lane = data;
    g_free(lane->stop_reason);
    g_free(lane);
}

static void add_lane(Evaluation *evaluation, const Entrant *entrant) {
    const Plan *plan = evaluation->plan;
    Lane *lane = g_new(Lane, 1);
    *lane = (Lane){entrant, .end = plan->samples->len};
    g_ptr_array_add(evaluation->lanes, lane);
    if (!entrant)
        return;
    lane->client = client_new(entrant->model, &plan->options);
    lane->next = entrant->first_sample;
    lane->end = lane->next + (entrant->fallback ? 0 : plan->samples->len / plan->entrants->len);
    evaluation->most_under_way += entrant->model->concurrency;
    if (entrant->fallback)
        evaluation->fallback = lane;
}

static void count_earlier_results(Evaluation *evaluation) {
    Progress *progress = &evaluation->progress;
    for (unsigned i = 0; i < evaluation->plan->samples->len; i++) {
        evaluation->started[i] = run_store_has_result(evaluation->store, i);
        progress->total +=
            evaluation->started[i] || !plan_sample(evaluation->plan, i)->entrant->fallback;
    }
    progress->done = progress->reused = run_store_reused(evaluation->store);
    progress->replaced = run_store_replaced(evaluation->store);
}

Evaluation *evaluation_new(const Plan *plan, Dispatcher *dispatcher, const RunFolder *folder,
                           GError **error) {
    g_autoptr(Evaluation) evaluation = g_new(Evaluation, 1);
    json_auto_t *manifest = plan_manifest(plan);
    *evaluation = (Evaluation){
        .plan = plan,
        .folder = folder,
        .scores = scoreboard_new(manifest),
        .mailbox = g_async_queue_new(),
        .lanes = g_ptr_array_new_with_free_func(lane_free),
        .started = g_new0(bool, plan->samples->len),
        .under_way = g_hash_table_new_full(NULL, NULL, work_free, NULL),
        .most_under_way = MOST_UNDER_WAY,
    };
    evaluation->store = run_store_open(folder, plan, evaluation->scores, error);
    if (!evaluation->store || (folder && !run_manifest_write(folder, manifest, error)))
        return NULL;
    count_earlier_results(evaluation);
    evaluation->grader = grader_new(dispatcher, evaluation->mailbox);
    if (plan->spool)
        add_lane(evaluation, NULL);
    FOR_EACH (Entrant, entrant, plan->spool ? NULL : plan->entrants)
        add_lane(evaluation, entrant);
    return g_steal_pointer(&evaluation);
}

Progress evaluation_progress(const Evaluation *evaluation) {
    Progress progress = evaluation->progress;
    FOR_EACH (ModelScore, model, evaluation->scores->models) {
        progress.passed += model->verdicts[TRY_FIRST][VERDICT_ACCEPTED];
        progress.faults += model_score_faults(model, TRY_FIRST);
    }
    return progress;
}

char *evaluation_trouble(const Evaluation *evaluation) {
    FOR_EACH (Lane, lane, evaluation->lanes) {
        g_autofree char *trouble = lane->client ? client_trouble(lane->client) : NULL;
        if (trouble && !lane->stop_reason)
            return g_strdup_printf("%s: %s", lane->entrant->name, trouble);
    }
    return NULL;
}

/* Afterwards no other thread touches the evaluation. */
static bool halt(Evaluation *evaluation, GError **error) {
    FOR_EACH (Lane, lane, evaluation->lanes)
        g_clear_pointer(&lane->client, client_free);
    bool ok = true;
    for (Mail *mail; (mail = g_async_queue_try_pop(evaluation->mailbox));)
        if (mail->deliver == deliver_reply)
            ok = ok && save_reply((Work *)mail, error);
    g_clear_pointer(&evaluation->grader, grader_free);
    while (g_async_queue_try_pop(evaluation->mailbox))
        continue;
    return ok;
}

bool evaluation_finish(Evaluation *evaluation, GError **error) {
    Scoreboard *scores = evaluation->scores;
    bool over = evaluation_is_over(evaluation);
    if (!halt(evaluation, error) || !run_store_sync(evaluation->store, error))
        return false;
    bool finished = evaluation->progress.done == evaluation->progress.total;
    for (unsigned i = 0; i < evaluation->lanes->len; i++) {
        const Lane *lane = evaluation->lanes->pdata[i];
        json_set_text(json_array_get(json_at(scores->manifest, "models"), i), "stopped",
                      lane->stop_reason);
    }
    FOR_EACH (ModelScore, model, scores->models)
        finished &= model_score_faults(model, TRY_LAST) == 0;
    json_object_set(scores->manifest, "finished", json_boolean(finished));
    scoreboard_finish(scores);
    return !evaluation->folder || ((!over || run_store_sort(evaluation->store, error)) &&
                                   run_manifest_write(evaluation->folder, scores->manifest, error));
}

const Scoreboard *evaluation_scores(const Evaluation *evaluation) {
    return evaluation->scores;
}

void evaluation_free(Evaluation *evaluation) {
    if (!evaluation)
        return;
    (void)halt(evaluation, NULL);
    g_hash_table_unref(evaluation->under_way);
    g_ptr_array_unref(evaluation->lanes);
    g_async_queue_unref(evaluation->mailbox);
    run_store_close(evaluation->store);
    scoreboard_free(evaluation->scores);
    g_free(evaluation->started);
    g_free(evaluation);
}
