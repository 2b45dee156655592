/* Grades many solutions at once, and hands back their results in the order in which they were
 * added, on the thread that adds them. */
#pragma once

#include "dispatch/dispatch.h"
#include "grading/grading.h"

typedef struct Batch Batch;

/* Takes the result. It must not add to the batch. */
typedef void (*ResultHandler)(Result *result, void *data);

Batch *batch_new(Dispatcher *dispatcher);
/* Waits while the runner has enough to do. The challenge must outlive the batch. */
void batch_add(Batch *batch, const Grading *grading, const GPtrArray *solution,
               ResultHandler handler, void *data);
/* Waits for every result so far. */
void batch_finish(Batch *batch);
/* Finishes first. */
void batch_free(Batch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Batch, batch_free)
