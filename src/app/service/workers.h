/* The threads that carry out the queue's tasks. */
#pragma once

#include "app/service/queue.h"

/* `kinds` holds every TaskKind, and is kept. */
bool workers_start(GPtrArray *kinds, GError **error);
/* Call it every second. It renews the leases, and ends the jobs of tasks that were cancelled. */
void workers_renew(GError **error);
/* Takes no more tasks. */
void workers_drain(void);
bool workers_are_idle(void);
/* Hands the tasks that still run back to the queue. */
void workers_let_go(GError **error);

/* For queue.c. */
const char *workers_topic(QueueLane lane);
void workers_note_finished(void);
