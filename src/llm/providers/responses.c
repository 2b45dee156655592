/* OpenAI's Responses API, the only way to some of its models. */
#include "base/json.h"
#include "llm/providers/openai.h"

static json_t *request(const char *model, json_t *messages, const ChatOptions *options,
                       char **path) {
    *path = g_strdup("/responses");
    json_t *reasoning = json_pack("{sO}", "effort", options->reasoning_effort);
    return json_pack("{ss sO sb sb sO* sO* sO* sO* so*}", "model", model, "input", messages,
                     "stream", true, "store", false, "instructions", options->system_prompt,
                     "max_output_tokens", options->max_tokens, "temperature", options->temperature,
                     "top_p", options->top_p, "reasoning", reasoning);
}

static void read_item(Draft *draft, const json_t *item) {
    if (!json_text_is(item, "type", "message") || json_text_is(item, "phase", "commentary"))
        return;
    size_t i;
    const json_t *part;
    json_array_foreach (json_at(item, "content"), i, part) {
        if (json_text_is(part, "type", "output_text"))
            draft_append(draft->text, json_at(part, "text"));
        draft_append(draft->refusal, json_at(part, "refusal"));
    }
}

/* The closing event tells the answer from commentary, so it replaces the deltas. Some gateways
 * leave its output empty. */
static void read_response(Draft *draft, const json_t *response) {
    const json_t *output = json_at(response, "output"), *item;
    if (json_array_size(output) > 0) {
        g_string_truncate(draft->text, 0);
        g_string_truncate(draft->refusal, 0);
    }
    size_t i;
    json_array_foreach (output, i, item)
        read_item(draft, item);
    draft_set_reason(draft, json_text_at(response, "status"));
    draft_set_reason(draft, json_text_at(response, "incomplete_details.reason"));
    const json_t *usage = json_at(response, "usage");
    draft_count(&draft->usage.input, usage, "input_tokens");
    draft_count(&draft->usage.cached, usage, "input_tokens_details.cached_tokens");
    draft_count(&draft->usage.output, usage, "output_tokens");
    draft_count(&draft->usage.reasoning, usage, "output_tokens_details.reasoning_tokens");
}

static void read_event(Draft *draft, json_t *event) {
    const char *type = json_text_or_empty(event, "type");
    if (g_str_equal(type, "response.output_text.delta"))
        draft_append(draft->text, json_at(event, "delta"));
    else if (g_str_equal(type, "response.refusal.delta"))
        draft_append(draft->refusal, json_at(event, "delta"));
    else if (g_strv_contains(WORDS("response.completed", "response.incomplete"), type))
        read_response(draft, json_at(event, "response"));
    else if (g_str_equal(type, "response.failed"))
        draft->error = json_incref(json_at(event, "response"));
    else if (json_text_is(event, "object", "response"))
        read_response(draft, event);
}

const Provider responses_provider = {
    .name = "openai-responses",
    .default_base = OPENAI_BASE,
    .base_variable = "OPENAI_BASE_URL",
    .key_variables = WORDS("OPENAI_API_KEY"),
    .needs_key = true,
    .lacks_seed = true,
    .complete = WORDS("completed"),
    .truncated = WORDS("max_output_tokens"),
    .refused = WORDS("content_filter"),
    .add_headers = openai_add_headers,
    .request = request,
    .read_event = read_event,
    .classify = openai_classify,
    .list = openai_list,
};
