/* A model's comments on a result, for the employer. They are text in a column that nothing reads
 * but the dossier, so they can change no verdict, flag, score or decision. */
#pragma once

#include "app/service/queue.h"

extern const TaskKind feedback_task;

/* Queues it, in the caller's transaction, if an admin has chosen a model. */
void feedback_request(const char *attempt_id, const char *owner, GError **error);
json_t *feedback_settings(const Call *call, GError **error);
json_t *feedback_configure(const Call *call, GError **error);
