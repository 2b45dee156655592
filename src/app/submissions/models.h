/* Asking models for a server's users: with the server's keys, within each user's quota, or with a
 * key of the user's own, which stays in this process's memory. */
#pragma once

#include "app/service/call.h"
#include "llm/model.h"

typedef struct {
    const char *label;
    const json_t *options; /* the API's ModelOptions, over the server's settings */
    const char *own_key;   /* may be NULL */
} ModelChoice;

/* Whether it could be asked. Returns its label in the usual spelling, and adds `requests` to
 * `charged` if they would count against a quota. */
char *model_choice_check(const ModelChoice *choice, int64_t requests, int64_t *charged,
                         GError **error);
bool quota_covers(const Actor *actor, int64_t requests, GError **error);
/* Takes one request from a user's quota, or gives it back. False if none is left. */
bool quota_spend(const char *user_id, int requests, GError **error);

/* A turn to ask a model. All who ask the same one share its concurrency and its back-off. */
typedef struct ModelTurn ModelTurn;

ModelTurn *model_turn_take(const ModelChoice *choice, GError **error);
void model_turn_end(ModelTurn *turn);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ModelTurn, model_turn_end)
bool model_turn_is_charged(const ModelTurn *turn);
/* Waits. Returns reply_to_json's fields, and the cost if the model has a price. */
json_t *model_turn_ask(ModelTurn *turn, const Chat *chat);

json_t *providers_list(const Call *call, GError **error);
json_t *providers_models(const Call *call, GError **error);
