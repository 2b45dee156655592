/* OpenAI's Chat Completions. */
#include "llm/providers/openai.h"

#include "base/json.h"

const char *const openai_complete[] = {"stop",     "eos",           "eos_token",
                                       "end_turn", "stop_sequence", NULL};

json_t *openai_chat_body(const char *model, json_t *messages, const ChatOptions *options,
                         const char *cap_name) {
    return json_pack("{ss so sb s{sb} sO* sO* sO* sO* sO*}", "model", model, "messages",
                     messages_with_system(messages, options), "stream", true, "stream_options",
                     "include_usage", true, cap_name, options->max_tokens, "temperature",
                     options->temperature, "top_p", options->top_p, "seed", options->seed,
                     "reasoning_effort", options->reasoning_effort);
}

static json_t *request(const char *model, json_t *messages, const ChatOptions *options,
                       char **path) {
    *path = g_strdup("/chat/completions");
    return openai_chat_body(model, messages, options, "max_completion_tokens");
}

void openai_read_usage(Usage *usage, const json_t *json) {
    draft_count(&usage->input, json, "prompt_tokens");
    draft_count(&usage->cached, json, "prompt_tokens_details.cached_tokens");
    draft_count(&usage->output, json, "completion_tokens");
    draft_count(&usage->reasoning, json, "completion_tokens_details.reasoning_tokens");
}

void openai_read_chunk(Draft *draft, json_t *event) {
    const json_t *choice = json_at(event, "choices.0");
    /* A server that does not stream sends the whole message at once. */
    const json_t *piece = json_at(choice, json_at(choice, "delta") ? "delta" : "message");
    draft_append(draft->text, json_at(piece, "content"));
    draft_append(draft->refusal, json_at(piece, "refusal"));
    draft_set_reason(draft, json_text_at(choice, "finish_reason"));
    openai_read_usage(&draft->usage, json_at(event, "usage"));
}

void openai_add_headers(const Endpoint *endpoint, G_GNUC_UNUSED const ChatOptions *options,
                        GPtrArray *headers) {
    headers_add(headers, "Authorization: Bearer ", endpoint->key);
    headers_add(headers, "OpenAI-Organization: ", variable_value("OPENAI_ORG_ID"));
    headers_add(headers, "OpenAI-Project: ", variable_value("OPENAI_PROJECT_ID"));
}

FaultKind openai_classify(G_GNUC_UNUSED long status, const json_t *body,
                          G_GNUC_UNUSED double *wait_seconds) {
    const json_t *error = json_at(body, "error") ? json_at(body, "error") : body;
    const char *code = json_text_or_empty(error, "code");
    if (json_text_is(error, "type", "insufficient_quota") ||
        g_strv_contains(WORDS("insufficient_quota", "credit_balance_exhausted"), code) ||
        g_str_has_suffix(code, "_spend_limit_exceeded") ||
        g_str_has_suffix(code, "_usage_limit_exceeded"))
        return FAULT_QUOTA;
    /* It alone exceeds the allowance for a minute, so waiting does not help. */
    if (g_str_has_prefix(json_text_or_empty(error, "message"), "Request too large"))
        return FAULT_REQUEST;
    return g_str_equal(code, "rate_limit_exceeded") ? FAULT_RATE_LIMITED : FAULT_UNKNOWN;
}

char *openai_list(const json_t *page, GPtrArray *names) {
    names_add(names, json_at(page, "data"), "id");
    return page ? NULL : g_strdup("/models");
}

const Provider openai_provider = {
    .name = "openai",
    .default_base = OPENAI_BASE,
    .base_variable = "OPENAI_BASE_URL",
    .key_variables = WORDS("OPENAI_API_KEY"),
    .needs_key = true,
    .complete = openai_complete,
    .truncated = WORDS("length"),
    .refused = WORDS("content_filter"),
    .add_headers = openai_add_headers,
    .request = request,
    .read_event = openai_read_chunk,
    .classify = openai_classify,
    .list = openai_list,
};
