#include "app/submissions/models.h"

#include <string.h>

#include "app/service/rate.h"
#include "base/digest.h"
#include "base/list.h"
#include "llm/catalog.h"
#include "llm/client.h"
#include "store/db.h"

/* It lives while anybody holds or awaits a turn. So a model that stopped, say for a spent account,
 * is tried afresh by later work. */
struct ModelTurn {
    char *name;
    ChatOptions options;
    Model *model;
    Client *client;
    bool charged;
    unsigned users, asking;
    GCond freed;
};

static GMutex lock;
static GHashTable *shared; /* by name */

static void turn_free(ModelTurn *turn) {
    g_clear_pointer(&turn->client, client_free);
    model_free(turn->model);
    chat_options_clear(&turn->options);
    g_cond_clear(&turn->freed);
    g_free(turn->name);
    g_free(turn);
}

static ModelTurn *open_choice(const ModelChoice *choice, GError **error) {
    ModelTurn *turn = g_new0(ModelTurn, 1);
    g_autofree char *name = g_strndup(choice->label, strcspn(choice->label, "/"));
    const Provider *provider = provider_find(name, error);
    /* Otherwise a user could have the server call a default address that nobody chose. */
    if (provider && !provider_is_configured(provider) && !(provider->needs_key && choice->own_key))
        fail(error, ERROR_INPUT, "this server has no access to %s%s", provider->name,
             provider->needs_key ? "; give a key of your own" : "");
    if (!*error && chat_options_from_settings(&turn->options, error)) {
        chat_options_update(&turn->options, choice->options);
        turn->model = model_open(choice->label, &turn->options, choice->own_key, error);
    }
    turn->charged = turn->model && turn->model->endpoint->key && !choice->own_key;
    if (!turn->model)
        g_clear_pointer(&turn, turn_free);
    return turn;
}

char *model_choice_check(const ModelChoice *choice, int64_t requests, int64_t *charged,
                         GError **error) {
    ModelTurn *turn = open_choice(choice, error);
    if (!turn)
        return NULL;
    char *label = g_strdup(turn->model->label);
    *charged += turn->charged ? requests : 0;
    turn_free(turn);
    return label;
}

bool quota_covers(const Actor *actor, int64_t requests, GError **error) {
    if (requests == 0 || actor->role == ROLE_ADMIN)
        return !*error;
    int64_t left = db_number(error, "SELECT model_quota FROM users WHERE id = $1", actor->id);
    return left >= requests || fail(error, ERROR_FORBIDDEN,
                                    "this takes %lld of your quota for the server's keys, and %lld "
                                    "is left; ask an admin, "
                                    "or give a key of your own",
                                    (long long)requests, (long long)left);
}

bool quota_spend(const char *user_id, int requests, GError **error) {
    return db_run(error,
                  "UPDATE users SET model_quota = model_quota - CASE role WHEN 'admin' THEN 0 ELSE "
                  "$2 END"
                  " WHERE id = $1 AND (role = 'admin' OR model_quota >= $2)",
                  user_id, requests) > 0;
}

ModelTurn *model_turn_take(const ModelChoice *choice, GError **error) {
    g_autofree char *options = json_to_text(choice->options);
    g_autofree char *key = digest_of_text(choice->label, choice->own_key);
    g_autofree char *name = g_strconcat(key, options, NULL);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!shared)
        shared = g_hash_table_new(g_str_hash, g_str_equal);
    ModelTurn *turn = g_hash_table_lookup(shared, name);
    if (!turn) {
        if (!(turn = open_choice(choice, error)))
            return NULL;
        turn->name = g_steal_pointer(&name);
        turn->client = client_new(turn->model, &turn->options);
        g_hash_table_insert(shared, turn->name, turn);
    }
    turn->users++;
    while (turn->asking >= turn->model->concurrency)
        g_cond_wait(&turn->freed, &lock);
    turn->asking++;
    return turn;
}

void model_turn_end(ModelTurn *turn) {
    g_mutex_lock(&lock);
    turn->asking--;
    g_cond_signal(&turn->freed);
    bool last = --turn->users == 0;
    if (last)
        g_hash_table_remove(shared, turn->name);
    g_mutex_unlock(&lock);
    if (last)
        turn_free(turn);
}

bool model_turn_is_charged(const ModelTurn *turn) {
    return turn->charged;
}

static void hand_over(Reply *reply, void *mailbox) {
    g_async_queue_push(mailbox, reply);
    g_async_queue_unref(mailbox);
}

json_t *model_turn_ask(ModelTurn *turn, const Chat *chat) {
    g_autoptr(GAsyncQueue) mailbox = g_async_queue_new();
    client_ask(turn->client, chat, hand_over, g_async_queue_ref(mailbox));
    g_autoptr(Reply) reply = g_async_queue_pop(mailbox);
    return model_reply_to_json(turn->model, reply);
}

json_t *providers_list(const Call *call, GError **error) {
    json_t *list = json_array();
    for (const Provider *const *row = providers; *row; row++) {
        bool configured = provider_is_configured(*row);
        g_autoptr(Endpoint) endpoint =
            configured ? endpoint_from_environment(*row, NULL, NULL) : NULL;
        if (configured || (*row)->needs_key)
            json_array_append_new(list, json_pack("{ss sb sb sb}", "name", (*row)->name,
                                                  "is_configured", endpoint != NULL, "uses_quota",
                                                  endpoint && endpoint->key, "takes_key",
                                                  (*row)->key_variables != NULL));
    }
    json_t *reply = db_row(error,
                           "SELECT CASE WHEN role <> 'admin' THEN model_quota END AS model_quota"
                           " FROM users WHERE id = $1",
                           call->actor->id);
    json_object_set_new(reply, "providers", list);
    return reply;
}

json_t *providers_models(const Call *call, GError **error) {
    const Provider *provider = provider_find(call->id, NULL);
    if (!provider || !provider_is_configured(provider))
        return fail_null(error, ERROR_NOT_FOUND, "this server has no such provider");
    g_autoptr(GPtrArray) names =
        rate_take_work(call->actor, error) ? catalog_fetch(provider, error) : NULL;
    json_t *labels = json_array();
    FOR_EACH (char, name, names)
        json_array_append_new(labels, json_sprintf("%s/%s", provider->name, name));
    return json_pack("{so}", "models", labels);
}
