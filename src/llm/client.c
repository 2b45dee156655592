#include "llm/client.h"

#include <math.h>

#include "base/settings.h"
#include "llm/exchange.h"

enum {
    SECOND = G_USEC_PER_SEC,
    SCOUT_WAIT = SECOND / 2, /* how long the first request has to reveal a bad key alone */
    LONGEST_BACK_OFF_SECONDS = 30,
    LONGEST_WAIT_SECONDS = 600,
    MOST_REQUESTS = 100, /* for one chat, however well the others fare */
    MOST_EMPTY_REPLIES = 3,
    MOST_HOPS = 16,
    MOST_FAILURES_IN_A_ROW = 32,
};

/* One chat, through all its requests. */
typedef struct {
    Chat chat;
    ReplyHandler handler;
    void *data;
    Reply *reply;
    GString *text;  /* of the hops so far */
    json_t *resume; /* from the last hop */
    Exchange *exchange;
    int64_t started, not_before;
    unsigned failures, empty_replies, hops;
    uint64_t answers_seen; /* the client's count at the last failure */
} Call;

struct Client {
    const Model *model;
    const ChatOptions *options;
    CURLM *multi;
    GThread *thread;
    GAsyncQueue *inbox;
    int closing;
    GMutex lock; /* guards trouble */
    char *trouble;
    /* The rest belongs to the thread. */
    GQueue waiting, active;
    unsigned window; /* requests at once: halved by a rate limit, and regained answer by answer */
    int64_t paused_until, slowed_at, scout_until;
    uint64_t answers;
    unsigned failures_in_a_row;
    char *stop_reason;
};

static void call_free(Call *call) {
    json_decref(call->chat.messages);
    json_decref(call->resume);
    reply_free(call->reply);
    exchange_free(call->exchange);
    g_string_free(call->text, true);
    g_free(call);
}

static void hand_over(Call *call) {
    call->handler(g_steal_pointer(&call->reply), call->data);
    call_free(call);
}

static void set_trouble(Client *client, const char *message) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&client->lock);
    g_free(client->trouble);
    client->trouble = g_strdup(message);
}

static void give_up(const Client *client, Call *call, const char *message) {
    call->reply->model_stopped = client->stop_reason;
    call->reply->message = g_strdup(client->stop_reason ? client->stop_reason : message);
    hand_over(call);
}

/* Requests under way are left to finish: they are paid for. */
static void stop(Client *client, const char *why, const Fault *fault) {
    if (!client->stop_reason)
        client->stop_reason = g_strdup_printf("%s (%s)", why, fault->message);
}

static void stop_if_hopeless(Client *client, const Fault *fault) {
    const Endpoint *endpoint = client->model->endpoint;
    g_autofree char *why = NULL;
    if (fault->kind == FAULT_KEY && endpoint->key)
        why = g_strdup_printf("the key in %s was refused", endpoint->key_variable);
    else if (fault->kind == FAULT_KEY)
        why = g_strdup_printf("a key is needed in %s", endpoint->provider->key_variables[0]);
    else if (fault->kind == FAULT_QUOTA)
        why = g_strdup("the quota or credit is spent");
    else if (fault->kind == FAULT_NO_MODEL && client->answers == 0)
        why = g_strdup("the model or the address was not found");
    else if (fault->kind < FAULT_REQUEST && fault->wait_seconds > LONGEST_WAIT_SECONDS)
        why = g_strdup_printf("the service asks for a wait of %.0f minutes",
                              fault->wait_seconds / 60);
    if (why)
        stop(client, why, fault);
}

static void schedule_retry(Client *client, Call *call, const Fault *fault) {
    double back_off = MIN(ldexp(0.25, (int)call->failures), LONGEST_BACK_OFF_SECONDS) *
                      g_random_double_range(0.75, 1);
    double seconds = fault->wait_seconds > 0 ? fault->wait_seconds : back_off;
    int64_t now = g_get_monotonic_time();
    call->not_before = now + (int64_t)(seconds * SECOND);
    if (fault->kind == FAULT_RATE_LIMITED || fault->wait_seconds > 0)
        client->paused_until = MAX(client->paused_until, call->not_before);
    /* Requests that went out together are turned away together, and count as one warning. */
    if (fault->kind == FAULT_RATE_LIMITED && call->started > client->slowed_at) {
        client->window = MAX(client->window / 2, 1);
        client->slowed_at = now;
    }
    set_trouble(client, fault->message);
    g_queue_push_head(&client->waiting, call);
}

static void handle_fault(Client *client, Call *call, const Fault *fault) {
    stop_if_hopeless(client, fault);
    /* A busy service that answers others will answer this one in its turn. */
    if (fault->kind == FAULT_RATE_LIMITED && call->answers_seen != client->answers)
        call->failures = 0;
    call->answers_seen = client->answers;
    bool transient = fault->kind < FAULT_REQUEST;
    /* An address that has never answered is more likely wrong than busy. */
    double retries = MIN(setting_number("retries"),
                         fault->unreachable && client->answers == 0 ? 2 : MOST_REQUESTS);
    if (transient && !client->stop_reason && ++call->failures <= retries &&
        call->reply->requests < MOST_REQUESTS) {
        schedule_retry(client, call, fault);
        return;
    }
    if (fault->unreachable)
        stop(client, "the service cannot be reached", fault);
    else if (transient && ++client->failures_in_a_row >= MOST_FAILURES_IN_A_ROW)
        stop(client, "the service keeps failing", fault);
    give_up(client, call, fault->message);
}

static bool is_among(const char *const *words, const char *word) {
    return words && g_strv_contains(words, word);
}

static Finish finish_of(const Provider *provider, const Draft *draft) {
    if (draft->refusal->len > 0 || is_among(provider->refused, draft->finish_reason))
        return FINISH_REFUSED;
    if (is_among(provider->truncated, draft->finish_reason))
        return FINISH_TRUNCATED;
    return is_among(provider->complete, draft->finish_reason) ? FINISH_COMPLETE : FINISH_FAILED;
}

static char *clean(const Client *client, const GString *text) {
    g_autofree char *valid = g_utf8_make_valid(text->str, (gssize)text->len);
    return endpoint_redact(client->model->endpoint, valid);
}

static bool is_blank(const GString *text) {
    for (size_t i = 0; i < text->len; i++)
        if (!g_ascii_isspace(text->str[i]))
            return false;
    return true;
}

static void handle_answer(Client *client, Call *call, Draft *draft) {
    Reply *reply = call->reply;
    Finish finish = finish_of(client->model->endpoint->provider, draft);
    /* Ollama's Responses API calls a reply completed when the cap has cut it. */
    const json_t *cap = client->options->max_tokens;
    if (finish == FINISH_COMPLETE && cap && draft->usage.output == json_integer_value(cap))
        finish = FINISH_TRUNCATED;
    if (finish == FINISH_COMPLETE && is_blank(call->text) && is_blank(draft->text)) {
        bool again = ++call->empty_replies < MOST_EMPTY_REPLIES;
        Fault empty = {again ? FAULT_TRANSIENT : FAULT_REQUEST, .message = "the reply was empty"};
        handle_fault(client, call, &empty);
        return;
    }
    client->answers++;
    client->failures_in_a_row = 0;
    client->window = MIN(client->window + 1, client->model->concurrency);
    set_trouble(client, NULL);
    g_string_append_len(call->text, draft->text->str, (gssize)draft->text->len);
    reply->latency_ms += (g_get_monotonic_time() - call->started) / 1000;
    if (draft->resume && ++call->hops < MOST_HOPS) {
        json_decref(call->resume);
        call->resume = g_steal_pointer(&draft->resume);
        g_queue_push_head(&client->waiting, call);
        return;
    }
    reply->finish = finish;
    reply->finish_reason = endpoint_redact(client->model->endpoint, draft->finish_reason);
    g_free(reply->text);
    reply->text = clean(client, call->text);
    if (finish == FINISH_FAILED)
        reply->message = g_strdup_printf("the reply ended with \"%s\"", reply->finish_reason);
    else if (draft->refusal->len > 0)
        reply->message = clean(client, draft->refusal);
    hand_over(call);
}

static void collect(Client *client) {
    int left;
    for (CURLMsg *message; (message = curl_multi_info_read(client->multi, &left));) {
        Call *call;
        CURLcode code = message->data.result;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &call);
        g_autoptr(Exchange) exchange = g_steal_pointer(&call->exchange);
        g_auto(Fault) fault = {0};
        bool whole = exchange_conclude(exchange, code, &fault);
        curl_multi_remove_handle(client->multi, exchange->transfer);
        g_queue_remove(&client->active, call);
        usage_add(&call->reply->usage, &exchange->draft.usage);
        if (whole)
            handle_answer(client, call, &exchange->draft);
        else
            handle_fault(client, call, &fault);
    }
}

static void send_request(Client *client, Call *call) {
    const Model *model = client->model;
    ChatOptions options = *client->options;
    json_auto_t *seed =
        options.seed ? json_integer(json_integer_value(options.seed) + call->chat.sample) : NULL;
    options.seed = seed;
    g_autofree char *path = NULL;
    json_auto_t *body =
        model->endpoint->provider->request(model->name, call->chat.messages, &options, &path);
    json_object_update_recursive(body, options.extra_body);
    json_object_update(body, call->resume);
    call->exchange = exchange_new(model->endpoint, &options, path, body);
    call->started = g_get_monotonic_time();
    call->reply->requests++;
    curl_easy_setopt(call->exchange->transfer, CURLOPT_PRIVATE, call);
    curl_multi_add_handle(client->multi, call->exchange->transfer);
    g_queue_push_tail(&client->active, call);
    if (!client->scout_until)
        client->scout_until = call->started + SCOUT_WAIT;
}

static void answer_locally(const Client *client, Call *call) {
    g_free(call->reply->text);
    call->reply->text = client->model->endpoint->provider->answer(client->model->name, &call->chat);
    call->reply->finish = FINISH_COMPLETE;
    hand_over(call);
}

static int64_t earliest_start(const Client *client, const Call *call) {
    const Call *scout = client->answers == 0 ? g_queue_peek_head((GQueue *)&client->active) : NULL;
    bool scouting = scout && exchange_status(scout->exchange) != 200;
    return MAX(MAX(call->not_before, client->paused_until), scouting ? client->scout_until : 0);
}

/* Returns the milliseconds until there may be more to start. */
static int start_due_calls(Client *client) {
    int64_t now = g_get_monotonic_time(), next = now + SECOND;
    for (GList *link = client->waiting.head, *after; link; link = after) {
        Call *call = link->data;
        after = link->next;
        if (!client->stop_reason && client->active.length >= client->window)
            break;
        int64_t due = earliest_start(client, call);
        if (!client->stop_reason && due > now) {
            next = MIN(next, due);
            continue;
        }
        g_queue_delete_link(&client->waiting, link);
        if (client->stop_reason)
            give_up(client, call, NULL);
        else if (model_is_demo(client->model))
            answer_locally(client, call);
        else
            send_request(client, call);
    }
    return (int)((next - now + 999) / 1000);
}

static void *serve(void *data) {
    Client *client = data;
    while (!g_atomic_int_get(&client->closing)) {
        for (Call *call; (call = g_async_queue_try_pop(client->inbox));)
            g_queue_push_tail(&client->waiting, call);
        int running;
        curl_multi_poll(client->multi, NULL, 0, start_due_calls(client), NULL);
        curl_multi_perform(client->multi, &running);
        collect(client);
    }
    return NULL;
}

Client *client_new(const Model *model, const ChatOptions *options) {
    Client *client = g_new0(Client, 1);
    curl_global_init(CURL_GLOBAL_DEFAULT);
    client->model = model;
    client->options = options;
    client->window = model->concurrency;
    client->multi = curl_multi_init();
    client->inbox = g_async_queue_new_full((GDestroyNotify)call_free);
    g_mutex_init(&client->lock);
    client->thread = g_thread_new("model", serve, client);
    return client;
}

void client_ask(Client *client, const Chat *chat, ReplyHandler handler, void *data) {
    Call *call = g_new(Call, 1);
    *call = (Call){*chat, handler, data, reply_new(), g_string_new(NULL)};
    call->chat.messages = json_deep_copy(chat->messages);
    g_async_queue_push(client->inbox, call);
    curl_multi_wakeup(client->multi);
}

char *client_trouble(Client *client) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&client->lock);
    return g_strdup(client->trouble);
}

void client_free(Client *client) {
    if (!client)
        return;
    g_atomic_int_set(&client->closing, true);
    curl_multi_wakeup(client->multi);
    g_thread_join(client->thread);
    for (Call *call; (call = g_queue_pop_head(&client->active)); call_free(call))
        curl_multi_remove_handle(client->multi, call->exchange->transfer);
    g_queue_clear_full(&client->waiting, (GDestroyNotify)call_free);
    g_async_queue_unref(client->inbox);
    curl_multi_cleanup(client->multi);
    curl_global_cleanup();
    g_mutex_clear(&client->lock);
    g_free(client->trouble);
    g_free(client->stop_reason);
    g_free(client);
}
