#include "app/submissions/steps.h"

#include <string.h>

#include "app/catalog/catalog.h"
#include "app/submissions/models.h"
#include "app/submissions/own_keys.h"
#include "app/submissions/results.h"
#include "base/clock.h"
#include "base/digest.h"
#include "challenge/solution.h"
#include "grading/evidence.h"
#include "llm/extract.h"
#include "llm/prompt.h"
#include "store/db.h"

/* What a step works on. */
typedef struct {
    const QueuedTask *task;
    const char *id;
    json_t *submission, *attempts;
    Version *version;
    Grading grading;
} Step;

static void step_clear(Step *step) {
    json_decref(step->submission);
    json_decref(step->attempts);
    g_clear_pointer(&step->version, version_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Step, step_clear)

/* False, with no error, if it has ended meanwhile. */
static bool step_load(Step *step, const QueuedTask *task, GError **error) {
    *step = (Step){task, task->ticket.subject};
    step->submission =
        db_row(error, "SELECT * FROM submissions WHERE id = $1 AND finished_at IS NULL", step->id);
    if (!step->submission)
        return false;
    step->attempts =
        db_rows(error, "SELECT * FROM attempts WHERE submission_id = $1 ORDER BY number", step->id);
    if (!(step->version = version_open(json_text_at(step->submission, "version_id"), error)))
        return false;
    step->grading = (Grading){
        step->version->challenge,
        version_variant(step->version, json_text_at(step->submission, "language"), error)};
    return !*error;
}

static bool enter(const Step *step, const char *status, GError **error) {
    bool live = db_run(error,
                       "UPDATE submissions SET status = $2, started_at = COALESCE(started_at, $3)"
                       " WHERE id = $1 AND finished_at IS NULL",
                       step->id, status, now_ms());
    db_notify(step->id, error);
    return live;
}

static void queue_next(const Step *step, const TaskKind *kind, GError **error) {
    const char *server = kind == &ask_task ? json_text_at(step->submission, "key_server") : NULL;
    queue_add(&(QueuedTask){kind, step->task->ticket, .server = server}, error);
}

static void add_attempt(const char *id, size_t number, const GPtrArray *solution, json_t *reply,
                        GError **error) {
    json_auto_t *code = json_object(), *raw = json_object();
    solution_to_json(solution, code);
    json_copy_keys(raw, reply, "reply");
    json_object_del(reply, "reply");
    db_run(
        error,
        "INSERT INTO attempts (submission_id, number, code, other_files_json, reply_json, raw_json)"
        " VALUES ($1, $2, $3, $4, $5, $6)",
        id, number, json_text_or_empty(code, "code"), json_at(code, "other_files"), reply, raw);
}

GPtrArray *attempt_solution(const json_t *attempt, const Variant *variant) {
    GPtrArray *solution = files_new();
    files_add_text(solution, variant->entry_name, json_text_at(attempt, "code"));
    const char *name;
    json_t *text;
    json_object_foreach (json_at(attempt, "other_files"), name, text)
        files_add_text(solution, name, json_string_value(text));
    return solution;
}

/* A demo model answers with the challenge's own answers, which only its owners may see. Those of
 * the bundled examples are no secret. */
static void check_demo(const NewSubmission *new, GError **error) {
    if (!new->model || !g_str_has_prefix(new->model, "demo/"))
        return;
    json_auto_t *row =
        db_row(error,
               "SELECT organisation_id, organisation_id = '' AND suite = 'examples' AND"
               " version = 1 AS is_example FROM challenges WHERE id = $1",
               new->version->challenge_id);
    if (!json_flag_at(row, "is_example") &&
        !catalog_is_owner(new->actor, json_text_at(row, "organisation_id")))
        fail(error, ERROR_FORBIDDEN,
             "a demo model copies a challenge's answers, and %s is not yours",
             new->version->challenge->title);
}

char *submission_start(const NewSubmission *new, GError **error) {
    check_demo(new, error);
    char *id = id_new();
    json_auto_t *none = json_object();
    const char *server = new->own_key ? queue_server_id() : NULL;
    if (new->own_key)
        own_key_keep(new->suite_run_id ? new->suite_run_id : id, new->model, new->own_key);
    db_run(
        error,
        "INSERT INTO submissions (id, organisation_id, user_id, challenge_id, version_id, language,"
        " model, options_json, key_server, max_attempts, suite_run_id, sample_index, status,"
        " created_at) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, 'queued', $13)",
        id, new->actor->organisation_id, new->actor->id, new->version->challenge_id,
        new->version->id, new->variant->language->name, new->model,
        new->options ? new->options : none, server, new->solution ? 1 : MAX(new->max_attempts, 1),
        new->suite_run_id, new->sample_index, now_ms());
    if (new->solution)
        add_attempt(id, 1, new->solution, NULL, error);
    const Ticket ticket = {new->actor->id,
                           new->suite_run_id ? PRIORITY_BATCH : PRIORITY_INTERACTIVE, id};
    queue_add(&(QueuedTask){new->solution ? &test_task : &ask_task, ticket, .server = server},
              error);
    return id;
}

static bool may_repair(const Step *step, size_t number, Verdict verdict) {
    return verdict != VERDICT_ACCEPTED && !verdict_is_fault(verdict) &&
           number < (size_t)json_integer_at(step->submission, "max_attempts");
}

/* Stores an attempt's results, which it takes. With `feedback` the model is asked again. */
static void settle(const Step *step, size_t number, json_t *results, const char *feedback,
                   GError **error) {
    results_store(step->id, number, results, feedback, error);
    if (!feedback)
        results_conclude(step->id, error);
    else if (enter(step, "generating", error))
        queue_next(step, &ask_task, error);
    json_decref(results);
}

static void settle_without_run(const Step *step, size_t number, Verdict verdict,
                               const char *message, GError **error) {
    g_autofree char *feedback =
        may_repair(step, number, verdict) ? prompt_for_missing_code() : NULL;
    settle(step, number, json_pack("{so}", "owner", evidence_without_run(verdict, message)),
           feedback, error);
}

/* Ends it with a fault, in the attempt under way. */
static void abort_step(const Step *step, const char *message, GError **error) {
    bool asking = step->task->kind == &ask_task;
    size_t number = json_array_size(step->attempts) + asking;
    if (asking)
        add_attempt(step->id, number, NULL, NULL, error);
    settle_without_run(step, number,
                       asking ? VERDICT_GENERATION_FAILED : VERDICT_RUNNER_UNAVAILABLE, message,
                       error);
}

static void give_up(const QueuedTask *task, GError **error) {
    g_auto(Step) step = {0};
    if (step_load(&step, task, error))
        abort_step(&step, "the server failed each time that it tried", error);
}

static void finish_with_fault(const Step *step, const char *message, GError **error) {
    g_auto(Transaction) transaction = db_begin(error);
    if (queue_finish(step->task, error))
        abort_step(step, message, error);
    db_commit(&transaction, error);
}

static json_t *chat_so_far(const Step *step) {
    json_t *messages = json_array();
    g_autofree char *prompt = prompt_for_task(NULL, step->grading.challenge, step->grading.variant);
    chat_add_message(messages, "user", prompt);
    JSON_EACH (attempt, step->attempts)
        chat_add_repair(messages, json_text_or_empty(attempt, "raw.reply"),
                        json_text_or_empty(attempt, "feedback"));
    return messages;
}

static void store_reply(const Step *step, json_t *answer, bool charged, GError **error) {
    g_autoptr(Reply) reply = reply_from_json(answer);
    g_autoptr(GPtrArray) solution =
        reply->finish == FINISH_FAILED
            ? NULL
            : extract_solution(step->grading.challenge, step->grading.variant,
                               (Span){reply->text, strlen(reply->text)});
    size_t number = json_array_size(step->attempts) + 1;
    if (charged && reply->finish == FINISH_FAILED)
        quota_spend(step->task->ticket.owner, -1, error);
    g_auto(Transaction) transaction = db_begin(error);
    queue_finish(step->task, error);
    add_attempt(step->id, number, solution, answer, error);
    const char *message;
    Verdict verdict = reply_verdict_without_code(reply, &message);
    if (!solution)
        settle_without_run(step, number, verdict, message, error);
    else if (enter(step, "testing", error))
        queue_next(step, &test_task, error);
    db_commit(&transaction, error);
}

static ModelTurn *await_model(const Step *step, GError **fault) {
    const char *model = json_text_at(step->submission, "model");
    const char *run = json_text_at(step->submission, "suite_run_id");
    g_autofree char *key = own_key_find(run ? run : step->id, model);
    if (json_at(step->submission, "key_server") && !key)
        return fail_null(
            fault, ERROR_UNAVAILABLE,
            "the server that held your key has stopped, and keys are not stored; run it again");
    return model_turn_take(&(ModelChoice){model, json_at(step->submission, "options"), key}, fault);
}

static void ask(const QueuedTask *task, GError **error) {
    g_auto(Step) step = {0};
    if (!step_load(&step, task, error))
        return;
    g_autoptr(GError) fault = NULL;
    g_autoptr(ModelTurn) turn = await_model(&step, &fault);
    if (!enter(&step, "generating", error))
        return;
    bool charged = turn && model_turn_is_charged(turn);
    if (!turn || (charged && !quota_spend(task->ticket.owner, 1, error))) {
        finish_with_fault(
            &step, fault ? fault->message : "your quota for the server's keys is spent", error);
        return;
    }
    json_auto_t *messages = chat_so_far(&step);
    json_auto_t *answer = model_turn_ask(
        turn, &(Chat){messages, (unsigned)json_integer_at(step.submission, "sample_index"),
                      step.grading.challenge, step.grading.variant});
    g_clear_pointer(&turn, model_turn_end);
    store_reply(&step, answer, charged, error);
}

static Outcome *run_tests(const Step *step, const Grading *grading, const GPtrArray *solution,
                          GError **error) {
    g_autoptr(Job) job = grading_job(grading, solution);
    g_autoptr(Outcome) outcome = scheduler_run(&step->task->ticket, job);
    return queue_should_retry(step->task, outcome, error) ? NULL : g_steal_pointer(&outcome);
}

/* From the visible tests alone. NULL after a fault. */
static char *feedback_for(const Step *step, const GPtrArray *solution, GError **error) {
    const Grading visible = {step->grading.challenge, step->grading.variant, .visible_only = true};
    if (!grading_has_tests(&visible))
        return prompt_for_repair(NULL);
    g_autoptr(Outcome) outcome = run_tests(step, &visible, solution, error);
    g_autoptr(Result) result = outcome ? grading_result(&visible, outcome) : NULL;
    return result && !verdict_is_fault(result->verdict) ? prompt_for_repair(result) : NULL;
}

static void test(const QueuedTask *task, GError **error) {
    g_auto(Step) step = {0};
    if (!step_load(&step, task, error) ||
        (!json_text_is(step.submission, "status", "testing") && !enter(&step, "testing", error)))
        return;
    size_t number = json_array_size(step.attempts);
    g_autoptr(GPtrArray) solution =
        attempt_solution(json_array_get(step.attempts, number - 1), step.grading.variant);
    g_autoptr(Outcome) outcome = run_tests(&step, &step.grading, solution, error);
    if (!outcome)
        return;
    g_autofree char *feedback =
        may_repair(&step, number, outcome->verdict) ? feedback_for(&step, solution, error) : NULL;
    json_t *results =
        json_pack("{so so}", "owner", evidence_for(AUDIENCE_OWNER, &step.grading, outcome),
                  "outsider", evidence_for(AUDIENCE_OUTSIDER, &step.grading, outcome));
    g_auto(Transaction) transaction = db_begin(error);
    queue_finish(task, error);
    settle(&step, number, results, feedback, error);
    db_commit(&transaction, error);
}

const TaskKind ask_task = {"ask", LANE_NETWORK, ask, give_up};
const TaskKind test_task = {"test", LANE_RUNNER, test, give_up};
