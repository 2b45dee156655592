/* Google's generateContent. */
#include <string.h>

#include "base/json.h"
#include "llm/provider.h"

static const char *version(void) {
    const char *chosen = variable_value("GOOGLE_GENAI_API_VERSION");
    return chosen ? chosen : "v1";
}

static const char *without_prefix(const char *name) {
    return g_str_has_prefix(name, "models/") ? name + strlen("models/") : name;
}

static void add_headers(const Endpoint *endpoint, G_GNUC_UNUSED const ChatOptions *options,
                        GPtrArray *headers) {
    headers_add(headers, "x-goog-api-key: ", endpoint->key);
}

static json_t *request(const char *model, json_t *messages, const ChatOptions *options,
                       char **path) {
    g_autofree char *name = g_uri_escape_string(without_prefix(model), NULL, false);
    *path = g_strdup_printf("/%s/models/%s:streamGenerateContent?alt=sse", version(), name);
    json_t *contents = json_array(), *message;
    size_t i;
    json_array_foreach (messages, i, message) {
        const char *role = json_text_is(message, "role", "user") ? "user" : "model";
        json_array_append_new(contents, json_pack("{ss s[{sO}]}", "role", role, "parts", "text",
                                                  json_at(message, "content")));
    }
    json_t *system = json_pack("{s[{sO}]}", "parts", "text", options->system_prompt);
    json_t *thinking = json_pack("{sO}", "thinkingLevel", options->reasoning_effort);
    json_auto_t *config = json_pack("{sO* sO* sO* sO* so*}", "maxOutputTokens", options->max_tokens,
                                    "temperature", options->temperature, "topP", options->top_p,
                                    "seed", options->seed, "thinkingConfig", thinking);
    return json_pack("{so so* sO*}", "contents", contents, "systemInstruction", system,
                     "generationConfig", json_object_size(config) ? config : NULL);
}

static void read_usage(Usage *usage, const json_t *json) {
    int64_t answer = usage->output - usage->reasoning;
    draft_count(&usage->input, json, "promptTokenCount");
    draft_count(&usage->cached, json, "cachedContentTokenCount");
    draft_count(&usage->reasoning, json, "thoughtsTokenCount");
    draft_count(&answer, json, "candidatesTokenCount");
    usage->output = answer + usage->reasoning;
}

static void read_event(Draft *draft, json_t *event) {
    const json_t *candidate = json_at(event, "candidates.0"), *part;
    size_t i;
    json_array_foreach (json_at(candidate, "content.parts"), i, part)
        if (!json_is_true(json_at(part, "thought")))
            draft_append(draft->text, json_at(part, "text"));
    draft_set_reason(draft, json_text_at(candidate, "finishReason"));
    read_usage(&draft->usage, json_at(event, "usageMetadata"));
    const char *block = json_text_at(event, "promptFeedback.blockReason");
    if (block) {
        draft_set_reason(draft, block);
        g_string_assign(draft->refusal, "the prompt was blocked");
    }
    if (json_text_is(candidate, "finishReason", "CONTINUATION") && !draft->resume)
        draft->resume =
            json_pack("{sO}", "continuationToken", json_at(candidate, "continuationToken"));
}

/* Limits for a minute and for a day have the same wording and the same short delay. */
static bool names_spent_quota(const json_t *detail) {
    size_t i;
    const json_t *violation;
    json_array_foreach (json_at(detail, "violations"), i, violation)
        if (strstr(json_text_or_empty(violation, "quotaId"), "PerDay") ||
            json_text_is(violation, "quotaValue", "0"))
            return true;
    return false;
}

static FaultKind classify(long status, const json_t *body, double *wait_seconds) {
    size_t i;
    const json_t *detail;
    json_array_foreach (json_at(body, "error.details"), i, detail) {
        if (json_text_is(detail, "reason", "API_KEY_INVALID"))
            return FAULT_KEY;
        if (names_spent_quota(detail))
            return FAULT_QUOTA;
        if (g_str_has_suffix(json_text_or_empty(detail, "@type"), "RetryInfo"))
            *wait_seconds = g_ascii_strtod(json_text_or_empty(detail, "retryDelay"), NULL);
    }
    const char *message = json_text_or_empty(body, "error.message");
    if (status == 429 &&
        (g_regex_match_simple("limit: 0(?![.]?\\d)", message, 0, 0) || strstr(message, "prepay")))
        return FAULT_QUOTA;
    return FAULT_UNKNOWN;
}

static bool generates_content(const json_t *model) {
    size_t i;
    const json_t *method;
    json_array_foreach (json_at(model, "supportedGenerationMethods"), i, method)
        if (json_text_is(method, "", "generateContent"))
            return true;
    return false;
}

static char *list(const json_t *page, GPtrArray *names) {
    if (!page)
        return g_strdup_printf("/%s/models", version());
    size_t i;
    const json_t *model;
    json_array_foreach (json_at(page, "models"), i, model)
        if (generates_content(model))
            g_ptr_array_add(names, g_strdup(without_prefix(json_text_or_empty(model, "name"))));
    g_autofree char *token =
        g_uri_escape_string(json_text_or_empty(page, "nextPageToken"), NULL, false);
    return *token ? g_strdup_printf("/%s/models?pageToken=%s", version(), token) : NULL;
}

const Provider gemini_provider = {
    .name = "gemini",
    .default_base = "https://generativelanguage.googleapis.com",
    .base_variable = "GOOGLE_GEMINI_BASE_URL",
    .key_variables = WORDS("GEMINI_API_KEY", "GOOGLE_API_KEY"),
    .needs_key = true,
    .complete = WORDS("STOP"),
    .truncated = WORDS("MAX_TOKENS", "CONTINUATION"),
    .refused = WORDS("SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "LANGUAGE"),
    .add_headers = add_headers,
    .request = request,
    .read_event = read_event,
    .classify = classify,
    .list = list,
};
