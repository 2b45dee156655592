#include "app/evaluation/grader.h"

#include "app/evaluation/journal.h"
#include "base/digest.h"
#include "base/json.h"
#include "llm/prompt.h"

enum {
    JOBS_PER_SLOT = 8
};

typedef struct {
    GradeHandler handler;
    void *data;
} Waiter;

/* One distinct solution, until it is graded. */
typedef struct {
    Mail mail;
    Grader *grader;
    char *key;
    Grading grading;
    GPtrArray *solution;
    GArray *waiters;
    uint64_t job_id; /* 0 while it is queued */
    Outcome *outcome;
} Pending;

struct Grader {
    Dispatcher *dispatcher;
    GAsyncQueue *mailbox;
    GHashTable *pending; /* key to Pending */
    GQueue queue;
    unsigned submitted;
    GHashTable *known; /* key to the Place of its grade */
    Journal *grades;
    GMutex lock;
    GCond returned;
    unsigned away; /* jobs whose outcome the dispatcher still owes; under the lock */
};

static void pending_free(void *data) {
    Pending *pending = data;
    g_free(pending->key);
    g_ptr_array_unref(pending->solution);
    g_array_unref(pending->waiters);
    outcome_free(pending->outcome);
    g_free(pending);
}

Grader *grader_new(Dispatcher *dispatcher, GAsyncQueue *mailbox) {
    Grader *grader = g_new0(Grader, 1);
    grader->dispatcher = dispatcher;
    grader->mailbox = mailbox;
    grader->pending = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, pending_free);
    grader->known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_mutex_init(&grader->lock);
    g_cond_init(&grader->returned);
    return grader;
}

json_t *grade_without_run(Verdict verdict, const char *message) {
    json_t *grade = json_pack("{sb ss}", "passed", verdict == VERDICT_ACCEPTED, "verdict",
                              verdict_name(verdict));
    json_set_text(grade, "message", message);
    return grade;
}

static json_t *grade_of(const Grading *grading, const Result *result) {
    if (grading->visible_only) {
        g_autofree char *feedback = prompt_for_repair(result);
        return verdict_is_fault(result->verdict)
                   ? grade_without_run(result->verdict, result->message)
                   : json_pack("{ss}", "feedback", feedback);
    }
    json_t *grade = grade_without_run(result->verdict, result->message);
    json_auto_t *evidence = result_to_json(result);
    json_object_set(grade, "tests_passed", json_at(evidence, "passed"));
    json_object_set(grade, "tests_total", json_at(evidence, "total"));
    json_object_del(evidence, "total");
    /* A script's only test repeats the verdict and the message. */
    if (grading->challenge->kind == TEST_SCRIPT && result->tests->len <= 1)
        json_object_del(evidence, "tests");
    json_object_update_missing(grade, evidence);
    return grade;
}

static void on_outcome(Outcome *outcome, void *data) {
    Pending *pending = data;
    Grader *grader = pending->grader;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&grader->lock);
    pending->outcome = outcome;
    g_async_queue_push(grader->mailbox, pending);
    grader->away--;
    g_cond_signal(&grader->returned);
}

static void submit_queued(Grader *grader) {
    while (grader->submitted < JOBS_PER_SLOT * dispatcher_slots(grader->dispatcher) &&
           grader->queue.length > 0) {
        Pending *pending = g_queue_pop_head(&grader->queue);
        g_autoptr(Job) job = grading_job(&pending->grading, pending->solution);
        grader->submitted++;
        g_mutex_lock(&grader->lock);
        grader->away++;
        g_mutex_unlock(&grader->lock);
        pending->job_id = dispatcher_submit(grader->dispatcher, job, on_outcome, pending);
    }
}

static bool remember(Grader *grader, const char *key, const json_t *grade, GError **error) {
    Place place;
    if ((!grader->grades && !(grader->grades = journal_scratch(error))) ||
        !journal_append(grader->grades, grade, &place, error))
        return false;
    g_hash_table_insert(grader->known, g_strdup(key), g_memdup2(&place, sizeof place));
    return true;
}

static bool deliver(Mail *mail, GError **error) {
    Pending *pending = (Pending *)mail;
    Grader *grader = pending->grader;
    g_hash_table_steal(grader->pending, pending->key);
    grader->submitted--;
    submit_queued(grader);
    g_autoptr(Result) result = grading_result(&pending->grading, pending->outcome);
    json_auto_t *grade = grade_of(&pending->grading, result);
    bool ok = verdict_is_fault(result->verdict) || remember(grader, pending->key, grade, error);
    for (unsigned i = 0; ok && i < pending->waiters->len; i++) {
        const Waiter *waiter = &g_array_index(pending->waiters, Waiter, i);
        ok = waiter->handler(waiter->data, grade, error);
    }
    pending_free(pending);
    return ok;
}

static char *key_of(const Grading *grading, const GPtrArray *solution) {
    Digest digest;
    digest_init(&digest);
    digest_add_text(&digest, grading->challenge->id);
    digest_add_text(&digest, grading->variant->language->name);
    digest_add_number(&digest, grading->visible_only);
    digest_add_files(&digest, solution);
    return digest_finish(&digest);
}

bool grader_add(Grader *grader, const Grading *grading, const GPtrArray *solution,
                GradeHandler handler, void *data, GError **error) {
    g_autofree char *key = key_of(grading, solution);
    const Place *place = g_hash_table_lookup(grader->known, key);
    if (place) {
        json_auto_t *grade = journal_read(grader->grades, *place, error);
        return grade && handler(data, grade, error);
    }
    Pending *pending = g_hash_table_lookup(grader->pending, key);
    if (!pending) {
        pending = g_new(Pending, 1);
        *pending = (Pending){{deliver},
                             grader,
                             g_steal_pointer(&key),
                             *grading,
                             g_ptr_array_ref((GPtrArray *)solution),
                             g_array_new(false, false, sizeof(Waiter))};
        g_hash_table_insert(grader->pending, pending->key, pending);
        g_queue_push_tail(&grader->queue, pending);
    }
    g_array_append_vals(pending->waiters, &(Waiter){handler, data}, 1);
    submit_queued(grader);
    return true;
}

bool grader_is_hungry(const Grader *grader) {
    return grader->queue.length == 0;
}

void grader_free(Grader *grader) {
    if (!grader)
        return;
    GHashTableIter all;
    g_hash_table_iter_init(&all, grader->pending);
    for (void *value; g_hash_table_iter_next(&all, NULL, &value);)
        if (((Pending *)value)->job_id)
            dispatcher_cancel(grader->dispatcher, ((Pending *)value)->job_id);
    g_mutex_lock(&grader->lock);
    while (grader->away > 0)
        g_cond_wait(&grader->returned, &grader->lock);
    g_mutex_unlock(&grader->lock);
    g_queue_clear(&grader->queue);
    g_hash_table_unref(grader->pending);
    g_hash_table_unref(grader->known);
    journal_close(grader->grades);
    g_mutex_clear(&grader->lock);
    g_cond_clear(&grader->returned);
    g_free(grader);
}
