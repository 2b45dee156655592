#include "grading/batch.h"

enum {
    JOBS_PER_SLOT = 4,
    MOST_WAITING = 1024, /* results held back behind a slow one */
};

typedef struct {
    GAsyncQueue *arrived;
    Grading grading;
    ResultHandler handler;
    void *data;
    Outcome *outcome;
    Result *result;
} Item;

struct Batch {
    Dispatcher *dispatcher;
    GAsyncQueue *arrived; /* Item, once its outcome is set */
    GQueue items;         /* Item, in order, until it is handed back */
    unsigned running;
};

Batch *batch_new(Dispatcher *dispatcher) {
    Batch *batch = g_new0(Batch, 1);
    *batch = (Batch){dispatcher, g_async_queue_new(), G_QUEUE_INIT};
    return batch;
}

static void on_outcome(Outcome *outcome, void *data) {
    Item *item = data;
    g_autoptr(GAsyncQueue) arrived = g_async_queue_ref(item->arrived);
    item->outcome = outcome;
    g_async_queue_push(arrived, item);
}

static void take_one(Batch *batch) {
    Item *item = g_async_queue_pop(batch->arrived);
    batch->running--;
    item->result = grading_result(&item->grading, item->outcome);
    outcome_free(item->outcome);
    while ((item = g_queue_peek_head(&batch->items)) && item->result) {
        item->handler(item->result, item->data);
        g_free(g_queue_pop_head(&batch->items));
    }
}

void batch_add(Batch *batch, const Grading *grading, const GPtrArray *solution,
               ResultHandler handler, void *data) {
    while (batch->running >= JOBS_PER_SLOT * dispatcher_slots(batch->dispatcher) ||
           batch->items.length >= MOST_WAITING)
        take_one(batch);
    Item *item = g_new0(Item, 1);
    *item = (Item){batch->arrived, *grading, handler, data};
    g_queue_push_tail(&batch->items, item);
    batch->running++;
    g_autoptr(Job) job = grading_job(grading, solution);
    dispatcher_submit(batch->dispatcher, job, on_outcome, item);
}

void batch_finish(Batch *batch) {
    while (batch->running > 0)
        take_one(batch);
}

void batch_free(Batch *batch) {
    if (!batch)
        return;
    batch_finish(batch);
    g_async_queue_unref(batch->arrived);
    g_free(batch);
}
