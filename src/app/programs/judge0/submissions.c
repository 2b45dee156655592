#include "app/programs/judge0/submissions.h"

#include "app/programs/judge0/about.h"
#include "app/programs/judge0/callback.h"
#include "app/programs/judge0/input.h"
#include "app/programs/judge0/output.h"
#include "app/service/feature.h"
#include "app/service/rate.h"
#include "base/clock.h"
#include "base/digest.h"
#include "base/log.h"
#include "dispatch/judge0/wire.h"
#include "store/db.h"

#define NOT_UTF8 \
    "some attributes for %s cannot be converted to UTF-8, use base64_encoded=true query parameter"
/* "Processing" is never stored: it follows from a lease, which spares a write. */
#define COLUMNS                                                                                    \
    "id, token, size, language_id, output_json, created_at, finished_at, CASE WHEN status_id = 1 " \
    "AND EXISTS (SELECT 1 FROM tasks WHERE subject = judge0_submissions.id AND lease IS NOT "      \
    "NULL) "                                                                                       \
    "THEN 2 ELSE status_id END AS status_id"
#define SELECT(view, rest)                                                                   \
    (view_shows_input(view) ? "SELECT " COLUMNS ", input_json FROM judge0_submissions " rest \
                            : "SELECT " COLUMNS " FROM judge0_submissions " rest)
#define PAGE "WHERE user_id = $1 ORDER BY id DESC LIMIT $2 OFFSET $3"

enum {
    USUAL_PAGE = 20,
    MOST_PAGE = 100,
    MOST_SHOWN_MIB = 128,
    EXPIRED_AT_ONCE = 5000,
};

static void run_queued(const QueuedTask *task, GError **error);
static void give_up(const QueuedTask *task, GError **error);
static void call_back(const QueuedTask *task, GError **error);

static const TaskKind run_task = {"judge0", LANE_RUNNER, run_queued, give_up};
static const TaskKind callback_task = {"judge0 callback", LANE_NETWORK, call_back};

static int64_t size_of(const json_t *part) {
    return part ? (int64_t)json_dumpb(part, NULL, 0, JSON_COMPACT) : 0;
}

static void queue_callback(const Ticket *ticket, const json_t *input, GError **error) {
    if (json_at(input, "callback_url"))
        queue_add(&(QueuedTask){&callback_task, *ticket}, error);
}

static json_t *stored_input(const QueuedTask *task, GError **error) {
    json_auto_t *row = db_row(error, "SELECT input_json FROM judge0_submissions WHERE id = $1",
                              task->ticket.subject);
    return json_incref(json_at(row, "input"));
}

static void store_output(const QueuedTask *task, const json_t *input, const json_t *output,
                         GError **error) {
    db_run(error,
           "UPDATE judge0_submissions SET status_id = $2, output_json = $3, finished_at = $4,"
           " size = size + $5 WHERE id = $1",
           task->ticket.subject, json_at(output, "status_id"), output, now_ms(), size_of(output));
    queue_callback(&task->ticket, input, error);
}

static void run_queued(const QueuedTask *task, GError **error) {
    json_auto_t *input = stored_input(task, error);
    g_autoptr(Job) job = input ? judge0_input_job(input) : NULL;
    g_autoptr(Outcome) outcome = job ? scheduler_run(&task->ticket, job) : NULL;
    if (!outcome || queue_should_retry(task, outcome, error))
        return;
    json_auto_t *output = judge0_output(input, outcome);
    g_auto(Transaction) transaction = db_begin(error);
    if (queue_finish(task, error))
        store_output(task, input, output, error);
    db_commit(&transaction, error);
}

static void give_up(const QueuedTask *task, GError **error) {
    json_auto_t *input = stored_input(task, error);
    g_autoptr(Outcome) outcome = outcome_unavailable("the submission was tried too often");
    json_auto_t *output = input ? judge0_output(input, outcome) : NULL;
    if (output)
        store_output(task, input, output, error);
}

static void call_back(const QueuedTask *task, GError **error) {
    json_auto_t *row =
        db_row(error, "SELECT " COLUMNS ", input_json FROM judge0_submissions WHERE id = $1",
               task->ticket.subject);
    if (!row)
        return;
    g_auto(View) view = judge0_view(NULL, error);
    view.encoded = true;
    json_auto_t *body = judge0_show(row, &view);
    g_autoptr(GError) cause = NULL;
    if (callback_send(json_text_at(row, "input.callback_url"), body, &cause))
        return;
    if (cause->code == ERROR_UNAVAILABLE && task->tries < CALLBACK_TRIES)
        g_propagate_error(error, g_steal_pointer(&cause));
    else
        log_failure("a Judge0 callback was not delivered", &cause);
}

static void expire(int64_t before_ms, GError **error) {
    db_run(error,
           "DELETE FROM judge0_submissions WHERE id IN"
           " (SELECT id FROM judge0_submissions WHERE finished_at < $1 LIMIT $2)",
           before_ms, EXPIRED_AT_ONCE);
}

const Feature judge0_feature = {
    {&run_task, &callback_task}, .expire = expire, .start = callbacks_check_setting};

/* Stores a submission, queued unless it has its output already. Returns its row. */
static json_t *insert(const Call *call, Priority priority, json_t *input, json_t *output,
                      int64_t created_ms, GError **error) {
    g_autofree char *id = id_new(), *token = g_uuid_string_random();
    int64_t status = output ? json_integer_at(output, "status_id") : JUDGE0_IN_QUEUE;
    json_auto_t *finished_ms = output ? json_integer(now_ms()) : NULL;
    db_run(error,
           "INSERT INTO judge0_submissions (id, token, user_id, language_id, status_id, input_json,"
           " output_json, size, created_at, finished_at) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, "
           "$9, $10)",
           id, token, call->actor->id, json_at(input, "language_id"), status, input, output,
           size_of(input) + size_of(output), created_ms, finished_ms);
    const Ticket ticket = {call->actor->id, priority, id};
    if (output)
        queue_callback(&ticket, input, error);
    else
        queue_add(&(QueuedTask){&run_task, ticket}, error);
    return json_pack("{ss sO sI sO sO? so so?}", "token", token, "language_id",
                     json_at(input, "language_id"), "status_id", (json_int_t)status, "input", input,
                     "output", output, "created_at", time_to_json(created_ms), "finished_at",
                     output ? time_to_json(json_integer_value(finished_ms)) : NULL);
}

static json_t *run_at_once(const Call *call, const json_t *input) {
    g_autoptr(Job) job = judge0_input_job(input);
    g_autoptr(Outcome) outcome =
        scheduler_run(&(Ticket){call->actor->id, PRIORITY_INTERACTIVE}, job);
    return judge0_output(input, outcome);
}

/* With wait=true nothing is acknowledged before the result, so one write stores it all. */
json_t *judge0_create(const Call *call, bool *invalid, GError **error) {
    g_auto(View) view = judge0_view(call->query, error);
    json_auto_t *complaints = json_object();
    json_auto_t *input = *error ? NULL : judge0_input_read(call->query, view.encoded, complaints);
    if ((*invalid = !input))
        return json_incref(complaints);
    bool waits = json_text_is(call->query, "wait", "true");
    if (!rate_take_work(call->actor, error) || (!waits && !queue_admit(call->actor->id, 1, error)))
        return NULL;
    int64_t created_ms = now_ms();
    json_auto_t *output = waits ? run_at_once(call, input) : NULL;
    g_auto(Transaction) transaction = db_begin(error);
    json_auto_t *row = insert(call, PRIORITY_INTERACTIVE, input, output, created_ms, error);
    if (!db_commit(&transaction, error))
        return NULL;
    json_t *shown = waits ? judge0_show(row, &view) : NULL;
    return shown ? shown
                 : json_pack("{sO so*}", "token", json_at(row, "token"), "error",
                             waits ? json_sprintf(NOT_UTF8, "this submission") : NULL);
}

static bool check_batch_size(size_t count, GError **error) {
    if (!count)
        return fail(error, ERROR_INPUT, "there should be at least one submission in a batch");
    return count <= JUDGE0_MOST_BATCH ||
           fail(error, ERROR_INPUT,
                "number of submissions in a batch should be less than or equal to %d",
                JUDGE0_MOST_BATCH);
}

json_t *judge0_create_batch(const Call *call, bool *invalid, GError **error) {
    const json_t *given = json_at(call->query, "submissions");
    if (!check_batch_size(json_array_size(given), error))
        return NULL;
    bool encoded = json_text_is(call->query, "base64_encoded", "true");
    json_auto_t *inputs = json_array(), *answers = json_array();
    int64_t valid = 0;
    JSON_EACH (item, given) {
        json_t *complaints = json_object();
        json_t *input = judge0_input_read(item, encoded, complaints);
        valid += input != NULL;
        json_array_append_new(inputs, input ? input : json_null());
        json_array_append_new(answers, complaints);
    }
    if ((*invalid = !valid))
        return json_incref(answers);
    if (!rate_take_work(call->actor, error) || !queue_admit(call->actor->id, valid, error))
        return NULL;
    g_auto(Transaction) transaction = db_begin(error);
    JSON_EACH (input, inputs) {
        json_auto_t *row =
            json_is_null(input) ? NULL : insert(call, PRIORITY_BATCH, input, NULL, now_ms(), error);
        json_copy_keys(json_array_get(answers, input_index), row, "token");
    }
    return db_commit(&transaction, error) ? json_incref(answers) : NULL;
}

static json_t *find(const Call *call, const char *token, const View *view, GError **error) {
    return db_row(error, SELECT(view, "WHERE token = $1 AND user_id = $2"), token, call->actor->id);
}

static json_t *show(const json_t *row, const View *view, const char *what, GError **error) {
    if (!row)
        return fail_null(error, ERROR_NOT_FOUND, "there is no such submission");
    json_t *shown = judge0_show(row, view);
    return shown ? shown : fail_null(error, ERROR_INPUT, NOT_UTF8, what);
}

static bool check_size(int64_t bytes, GError **error) {
    return bytes >> 20 < MOST_SHOWN_MIB ||
           fail(error, ERROR_TOO_LARGE, "these submissions hold over %d MiB; ask for fewer",
                MOST_SHOWN_MIB);
}

static json_t *show_all(const json_t *rows, const View *view, GError **error) {
    json_t *shown = json_array();
    JSON_EACH (row, rows)
        json_array_append_new(shown, json_is_null(row)
                                         ? json_null()
                                         : show(row, view, "one or more submissions", error));
    return json_pack("{so}", "submissions", shown);
}

json_t *judge0_read(const Call *call, GError **error) {
    g_auto(View) view = judge0_view(call->query, error);
    json_auto_t *row = find(call, call->id, &view, error);
    return show(row, &view, "this submission", error);
}

json_t *judge0_read_batch(const Call *call, GError **error) {
    g_auto(View) view = judge0_view(call->query, error);
    g_auto(GStrv) tokens = g_strsplit(json_text_or_empty(call->query, "tokens"), ",", -1);
    if (!check_batch_size(g_strv_length(tokens), error))
        return NULL;
    json_auto_t *rows = json_array();
    int64_t bytes = 0;
    for (char **token = tokens; *token && check_size(bytes, error); token++) {
        json_t *row = find(call, *token, &view, error);
        bytes += json_integer_at(row, "size");
        json_array_append_new(rows, row ? row : json_null());
    }
    return show_all(rows, &view, error);
}

static int64_t read_count(const Call *call, const char *name, int64_t usual, int64_t most,
                          GError **error) {
    const char *text = json_text_at(call->query, name);
    gint64 count = usual;
    if (text && !g_ascii_string_to_signed(text, 10, 1, most, &count, NULL))
        fail(error, ERROR_INPUT, "invalid %s: %s", name, text);
    return *error ? usual : count;
}

json_t *judge0_list(const Call *call, GError **error) {
    g_auto(View) view = judge0_view(call->query, error);
    json_int_t page = read_count(call, "page", 1, G_MAXINT, error);
    json_int_t size = read_count(call, "per_page", USUAL_PAGE, MOST_PAGE, error);
    json_int_t total = db_number(
        error, "SELECT COUNT(*) FROM judge0_submissions WHERE user_id = $1", call->actor->id);
    check_size(
        db_number(error,
                  "SELECT CAST(SUM(size) AS BIGINT) FROM (SELECT size FROM judge0_submissions " PAGE
                  ") AS page",
                  call->actor->id, size, (page - 1) * size),
        error);
    json_auto_t *rows =
        db_rows(error, SELECT(&view, PAGE), call->actor->id, size, (page - 1) * size);
    json_int_t pages = (total + size - 1) / size;
    json_t *reply = show_all(rows, &view, error);
    json_object_set_new(reply, "meta",
                        json_pack("{sI so? so? sI sI}", "current_page", page, "next_page",
                                  page < pages ? json_integer(page + 1) : NULL, "prev_page",
                                  page > 1 ? json_integer(page - 1) : NULL, "total_pages", pages,
                                  "total_count", total));
    return reply;
}

json_t *judge0_delete(const Call *call, GError **error) {
    g_auto(View) view = judge0_view(call->query, error);
    view.encoded = true;
    json_auto_t *row = find(call, call->id, &view, error);
    int64_t status = json_integer_at(row, "status_id");
    if (row && status <= JUDGE0_PROCESSING) {
        json_auto_t *named = judge0_status(status);
        return fail_null(error, ERROR_INPUT,
                         "submission cannot be deleted because its status is %d (%s)", (int)status,
                         json_text_at(named, "description"));
    }
    if (row)
        db_run(error, "DELETE FROM judge0_submissions WHERE id = $1", json_at(row, "id"));
    return show(row, &view, "this submission", error);
}
