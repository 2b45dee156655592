/* Groq: OpenAI's Chat Completions, with usage and some errors under x_groq. */
#include "base/json.h"
#include "llm/providers/openai.h"

enum {
    STATUS_FLEX_TIER_FULL = 498
};

static json_t *request(const char *model, json_t *messages, const ChatOptions *options,
                       char **path) {
    *path = g_strdup("/openai/v1/chat/completions");
    json_t *body = openai_chat_body(model, messages, options, "max_completion_tokens");
    json_object_del(body, "stream_options");
    return body;
}

static void read_event(Draft *draft, json_t *event) {
    openai_read_chunk(draft, event);
    openai_read_usage(&draft->usage, json_at(event, "x_groq.usage"));
    if (json_at(event, "x_groq.error"))
        draft->error = json_incref(json_at(event, "x_groq"));
}

static FaultKind classify(long status, const json_t *body, double *wait_seconds) {
    if (json_text_is(body, "error.code", "blocked_api_access"))
        return FAULT_QUOTA;
    if (status == 413)
        return FAULT_REQUEST;
    return status == STATUS_FLEX_TIER_FULL ? FAULT_RATE_LIMITED
                                           : openai_classify(status, body, wait_seconds);
}

static char *list(const json_t *page, GPtrArray *names) {
    return page ? openai_list(page, names) : g_strdup("/openai/v1/models");
}

const Provider groq_provider = {
    .name = "groq",
    .default_base = "https://api.groq.com",
    .base_variable = "GROQ_BASE_URL",
    .key_variables = WORDS("GROQ_API_KEY"),
    .needs_key = true,
    .complete = WORDS("stop"),
    .truncated = WORDS("length"),
    .request = request,
    .read_event = read_event,
    .classify = classify,
    .list = list,
};
