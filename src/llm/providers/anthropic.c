/* Anthropic's Messages API. */
#include <string.h>

#include "base/json.h"
#include "llm/provider.h"

enum {
    /* The API demands a cap. This one leaves room for thinking. */
    DEFAULT_MAX_TOKENS = 16384
};

static void add_headers(const Endpoint *endpoint, const ChatOptions *options, GPtrArray *headers) {
    /* The current version refuses these parameters for every model. */
    bool samples = options->temperature || options->top_p;
    headers_add(headers, "anthropic-version: ", samples ? "2023-06-01" : "2026-10-21");
    headers_add(headers, "Authorization: Bearer ", endpoint->key);
    /* Some gateways read only this header. */
    if (g_strcmp0(endpoint->key_variable, "ANTHROPIC_API_KEY") == 0)
        headers_add(headers, "x-api-key: ", endpoint->key);
}

static json_t *request(const char *model, json_t *messages, const ChatOptions *options,
                       char **path) {
    *path = g_strdup("/v1/messages");
    json_int_t cap =
        options->max_tokens ? json_integer_value(options->max_tokens) : DEFAULT_MAX_TOKENS;
    json_t *output = json_pack("{sO}", "effort", options->reasoning_effort);
    return json_pack("{ss sO sb sI sO* sO* sO* so*}", "model", model, "messages", messages,
                     "stream", true, "max_tokens", cap, "system", options->system_prompt,
                     "temperature", options->temperature, "top_p", options->top_p, "output_config",
                     output);
}

/* Counts are cumulative, and those of the cache are in addition to input_tokens. */
static void read_usage(Usage *usage, const json_t *json) {
    int64_t fresh = 0, written = 0;
    draft_count(&fresh, json, "input_tokens");
    draft_count(&written, json, "cache_creation_input_tokens");
    draft_count(&usage->cached, json, "cache_read_input_tokens");
    usage->input = MAX(usage->input, fresh + written + usage->cached);
    draft_count(&usage->output, json, "output_tokens");
    draft_count(&usage->reasoning, json, "output_tokens_details.thinking_tokens");
}

static void read_block(Draft *draft, const json_t *block) {
    if (json_text_is(block, "type", "text") || json_text_is(block, "type", "text_delta"))
        draft_append(draft->text, json_at(block, "text"));
}

static void read_ending(Draft *draft, const json_t *json) {
    draft_set_reason(draft, json_text_at(json, "stop_reason"));
    if (json_text_is(json, "stop_reason", "refusal"))
        draft_append(draft->refusal, json_at(json, "stop_details.explanation"));
}

static void read_event(Draft *draft, json_t *event) {
    read_usage(&draft->usage, json_at(event, "message.usage"));
    read_usage(&draft->usage, json_at(event, "usage"));
    read_block(draft, json_at(event, "content_block"));
    read_block(draft, json_at(event, "delta"));
    read_ending(draft, json_at(event, "delta"));
    /* A gateway that does not stream sends the whole message at once. */
    size_t i;
    const json_t *block;
    json_array_foreach (json_at(event, "content"), i, block)
        read_block(draft, block);
    read_ending(draft, event);
}

static FaultKind classify(long status, const json_t *body, G_GNUC_UNUSED double *wait_seconds) {
    const char *message = json_text_or_empty(body, "error.message");
    if (g_str_has_suffix(json_text_or_empty(body, "error.details.error_code"),
                         "_spend_limit_reached") ||
        json_text_is(body, "error.type", "billing_error"))
        return FAULT_QUOTA;
    /* An empty balance and a limit that the user set have no code of their own. */
    if (status == 400 && (strstr(message, "credit balance") || strstr(message, "usage limits")))
        return FAULT_QUOTA;
    return json_text_is(body, "error.type", "rate_limit_error") ? FAULT_RATE_LIMITED
                                                                : FAULT_UNKNOWN;
}

static char *list(const json_t *page, GPtrArray *names) {
    if (!page)
        return g_strdup("/v1/models?limit=100");
    names_add(names, json_at(page, "data"), "id");
    if (!json_is_true(json_at(page, "has_more")))
        return NULL;
    g_autofree char *last = g_uri_escape_string(json_text_or_empty(page, "last_id"), NULL, false);
    return g_strconcat("/v1/models?limit=100&after_id=", last, NULL);
}

const Provider anthropic_provider = {
    .name = "anthropic",
    .default_base = "https://api.anthropic.com",
    .base_variable = "ANTHROPIC_BASE_URL",
    .key_variables = WORDS("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"),
    .needs_key = true,
    .lacks_seed = true,
    .complete = WORDS("end_turn", "stop_sequence"),
    .truncated = WORDS("max_tokens", "model_context_window_exceeded"),
    .refused = WORDS("refusal"),
    .add_headers = add_headers,
    .request = request,
    .read_event = read_event,
    .classify = classify,
    .list = list,
};
