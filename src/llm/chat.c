#include "llm/chat.h"

#include <string.h>

#include "base/error.h"
#include "base/json.h"
#include "base/settings.h"

typedef enum {
    OPTION_TEXT,
    OPTION_REAL,
    OPTION_INTEGER,
    OPTION_OBJECT,
} OptionType;

static const struct Option {
    const char *setting, *key;
    OptionType type;
    size_t offset;
} options_table[] = {
    {"system-prompt", "system_prompt", OPTION_TEXT, offsetof(ChatOptions, system_prompt)},
    {"reasoning-effort", "reasoning_effort", OPTION_TEXT, offsetof(ChatOptions, reasoning_effort)},
    {"temperature", "temperature", OPTION_REAL, offsetof(ChatOptions, temperature)},
    {"top-p", "top_p", OPTION_REAL, offsetof(ChatOptions, top_p)},
    {"max-tokens", "max_tokens", OPTION_INTEGER, offsetof(ChatOptions, max_tokens)},
    {"seed", "seed", OPTION_INTEGER, offsetof(ChatOptions, seed)},
    {"context-size", "context_size", OPTION_INTEGER, offsetof(ChatOptions, context_size)},
    {"extra-body", "extra_body", OPTION_OBJECT, offsetof(ChatOptions, extra_body)},
};

static const char *const finish_names[] = {
    [FINISH_FAILED] = "failed",
    [FINISH_COMPLETE] = "complete",
    [FINISH_TRUNCATED] = "truncated",
    [FINISH_REFUSED] = "refused",
};

static json_t **field(const ChatOptions *options, const struct Option *option) {
    return G_STRUCT_MEMBER_P(options, option->offset);
}

static json_t *read_option(const struct Option *option, const char *text) {
    switch (option->type) {
    case OPTION_TEXT:
        return json_string(text);
    case OPTION_REAL:
        return json_real(setting_number(option->setting));
    case OPTION_INTEGER:
        return json_integer((json_int_t)setting_number(option->setting));
    default: {
        json_auto_t *value = json_loads(text, JSON_REJECT_DUPLICATES, NULL);
        return json_is_object(value) ? json_incref(value) : NULL;
    }
    }
}

bool chat_options_from_settings(ChatOptions *options, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(options_table); i++) {
        const struct Option *option = &options_table[i];
        const char *text = setting_text(option->setting);
        if (text && !(*field(options, option) = read_option(option, text)))
            return fail(error, ERROR_INPUT, "%s: expected %s", option->setting,
                        option->type == OPTION_OBJECT ? "a JSON object" : "UTF-8 text");
    }
    return true;
}

void chat_options_update(ChatOptions *options, const json_t *given) {
    for (size_t i = 0; i < G_N_ELEMENTS(options_table); i++) {
        json_t *value = json_at(given, options_table[i].key);
        if (!value)
            continue;
        json_decrefp(field(options, &options_table[i]));
        *field(options, &options_table[i]) = json_deep_copy(value);
    }
}

json_t *chat_options_to_json(const ChatOptions *options) {
    json_t *json = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(options_table); i++)
        json_object_set(json, options_table[i].key, *field(options, &options_table[i]));
    return json;
}

void chat_options_clear(ChatOptions *options) {
    for (size_t i = 0; i < G_N_ELEMENTS(options_table); i++)
        json_decrefp(field(options, &options_table[i]));
}

void chat_add_message(json_t *messages, const char *role, const char *text) {
    json_t *message = json_pack("{ss}", "role", role);
    json_set_text(message, "content", text);
    json_array_append_new(messages, message);
}

/* Some providers refuse an empty message. */
void chat_add_repair(json_t *messages, const char *answer, const char *feedback) {
    chat_add_message(messages, "assistant", answer[strspn(answer, " \t\r\n")] ? answer : "...");
    chat_add_message(messages, "user", feedback);
}

void usage_add(Usage *total, const Usage *more) {
    total->input += more->input;
    total->cached += more->cached;
    total->output += more->output;
    total->reasoning += more->reasoning;
}

Reply *reply_new(void) {
    Reply *reply = g_new0(Reply, 1);
    reply->text = g_strdup("");
    return reply;
}

Verdict reply_verdict_without_code(const Reply *reply, const char **message) {
    static const char *const causes[] = {
        [FINISH_COMPLETE] = "the reply holds no code",
        [FINISH_TRUNCATED] = "the reply was cut off before any code",
        [FINISH_REFUSED] = "the model refused to answer",
    };
    bool failed = reply && reply->finish == FINISH_FAILED;
    *message = failed ? reply->message : causes[reply ? reply->finish : FINISH_COMPLETE];
    return failed ? VERDICT_GENERATION_FAILED : VERDICT_COMPILE_ERROR;
}

json_t *reply_to_json(const Reply *reply) {
    const Usage *usage = &reply->usage;
    json_t *json =
        json_pack("{ss ss? sI sI sI sI sI si}", "finish", finish_names[reply->finish],
                  "finish_reason", reply->finish_reason, "input_tokens", (json_int_t)usage->input,
                  "cached_tokens", (json_int_t)usage->cached, "output_tokens",
                  (json_int_t)usage->output, "reasoning_tokens", (json_int_t)usage->reasoning,
                  "latency_ms", (json_int_t)reply->latency_ms, "requests", (int)reply->requests);
    json_set_text(json, "provider_message", reply->message);
    json_set_text(json, "reply", reply->text);
    return json;
}

Reply *reply_from_json(const json_t *json) {
    Reply *reply = g_new0(Reply, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(finish_names); i++)
        if (json_text_is(json, "finish", finish_names[i]))
            reply->finish = (Finish)i;
    reply->finish_reason = g_strdup(json_text_at(json, "finish_reason"));
    reply->text = g_strdup(json_text_or_empty(json, "reply"));
    reply->message = g_strdup(json_text_at(json, "provider_message"));
    reply->usage = (Usage){
        .input = json_integer_at(json, "input_tokens"),
        .cached = json_integer_at(json, "cached_tokens"),
        .output = json_integer_at(json, "output_tokens"),
        .reasoning = json_integer_at(json, "reasoning_tokens"),
    };
    reply->requests = (unsigned)json_integer_at(json, "requests");
    reply->latency_ms = json_integer_at(json, "latency_ms");
    return reply;
}

void reply_free(Reply *reply) {
    if (!reply)
        return;
    g_free(reply->finish_reason);
    g_free(reply->text);
    g_free(reply->message);
    g_free(reply);
}
