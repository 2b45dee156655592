#include "llm/provider.h"

#include <string.h>

#include "base/error.h"
#include "base/json.h"

enum {
    /* Local servers take placeholders such as "x" or "ollama", which are no secret and may well
     * occur in code. */
    SHORTEST_SECRET = 8,
    MOST_TOKENS = 1 << 30,
};

extern const Provider openai_provider, responses_provider, anthropic_provider, gemini_provider,
    groq_provider, ollama_provider, compatible_provider, demo_provider;

const Provider *const providers[] = {
    &openai_provider,     &responses_provider, &anthropic_provider,
    &gemini_provider,     &groq_provider,      &ollama_provider,
    &compatible_provider, &demo_provider,      NULL,
};

const Provider *provider_find(const char *name, GError **error) {
    g_autoptr(GString) known = g_string_new(NULL);
    for (const Provider *const *row = providers; *row; row++) {
        if (g_ascii_strcasecmp((*row)->name, name) == 0)
            return *row;
        g_string_append_printf(known, "%s%s", known->len ? ", " : "", (*row)->name);
    }
    fail(error, ERROR_INPUT, "there is no provider \"%s\"; there are %s", name, known->str);
    return NULL;
}

const char *variable_value(const char *name) {
    const char *value = name ? g_getenv(name) : NULL;
    return value && value[strspn(value, " \t\r\n")] ? value : NULL;
}

static const char *key_variable(const Provider *provider) {
    const char *found = NULL;
    for (const char *const *name = provider->key_variables; name && *name; name++)
        found = variable_value(*name) ? *name : found;
    return found;
}

bool provider_is_configured(const Provider *provider) {
    return provider->answer || variable_value(provider->base_variable) ||
           (provider->needs_key && key_variable(provider));
}

const char *provider_main_variable(const Provider *provider) {
    return provider->needs_key ? provider->key_variables[0] : provider->base_variable;
}

static bool is_printable(const char *text) {
    for (; *text; text++)
        if (!g_ascii_isprint(*text))
            return false;
    return true;
}

static bool is_web_address(const char *text) {
    g_autoptr(GUri) uri = g_uri_parse(text, G_URI_FLAGS_ENCODED, NULL);
    return uri && g_strv_contains(WORDS("http", "https"), g_uri_get_scheme(uri)) &&
           g_uri_get_host(uri) && *g_uri_get_host(uri);
}

static bool check_endpoint(const Endpoint *endpoint, GError **error) {
    const Provider *provider = endpoint->provider;
    if (!is_web_address(endpoint->base))
        return fail(error, ERROR_INPUT, "%s is not an http:// or https:// address",
                    provider->base_variable);
    if (endpoint->key && !is_printable(endpoint->key))
        return fail(error, ERROR_INPUT, "%s holds a character that no key has",
                    endpoint->key_variable);
    if (!endpoint->key && provider->needs_key &&
        g_str_equal(endpoint->base, provider->default_base))
        return fail(error, ERROR_UNAVAILABLE, "%s needs a key: set %s", provider->name,
                    provider->key_variables[0]);
    return true;
}

Endpoint *endpoint_from_environment(const Provider *provider, const char *own_key, GError **error) {
    g_autoptr(Endpoint) endpoint = g_new0(Endpoint, 1);
    endpoint->provider = provider;
    if (provider->answer)
        return g_steal_pointer(&endpoint);
    const char *base = variable_value(provider->base_variable);
    if (!base && !provider->default_base) {
        fail(error, ERROR_UNAVAILABLE, "%s needs the server's address: set %s", provider->name,
             provider->base_variable);
        return NULL;
    }
    endpoint->base = g_strstrip(g_strdup(base ? base : provider->default_base));
    endpoint->key_variable = own_key ? provider->key_variables[0] : key_variable(provider);
    if (endpoint->key_variable)
        endpoint->key =
            g_strstrip(g_strdup(own_key ? own_key : variable_value(endpoint->key_variable)));
    if (provider->configure)
        provider->configure(endpoint);
    while (g_str_has_suffix(endpoint->base, "/"))
        endpoint->base[strlen(endpoint->base) - 1] = '\0';
    return check_endpoint(endpoint, error) ? g_steal_pointer(&endpoint) : NULL;
}

static void hide(GString *text, const char *secret) {
    if (secret && strlen(secret) >= SHORTEST_SECRET)
        g_string_replace(text, secret, "[redacted]", 0);
}

char *endpoint_redact(const Endpoint *endpoint, const char *text) {
    GString *copy = g_string_new(text);
    g_autofree char *password = NULL;
    if (endpoint->base)
        g_uri_split_with_user(endpoint->base, G_URI_FLAGS_HAS_PASSWORD, NULL, NULL, &password, NULL,
                              NULL, NULL, NULL, NULL, NULL, NULL);
    hide(copy, endpoint->key);
    hide(copy, password);
    return g_string_free(copy, false);
}

void endpoint_free(Endpoint *endpoint) {
    if (!endpoint)
        return;
    g_free(endpoint->base);
    g_free(endpoint->key);
    g_free(endpoint);
}

void draft_append(GString *text, const json_t *string) {
    if (json_is_string(string))
        g_string_append_len(text, json_string_value(string), (gssize)json_string_length(string));
}

void draft_set_reason(Draft *draft, const char *reason) {
    if (!reason || !*reason)
        return;
    g_free(draft->finish_reason);
    draft->finish_reason = g_strdup(reason);
}

void draft_count(int64_t *count, const json_t *json, const char *path) {
    const json_t *number = json_at(json, path);
    if (json_is_integer(number))
        *count = CLAMP(json_integer_value(number), 0, MOST_TOKENS);
}

void headers_add(GPtrArray *headers, const char *start, const char *value) {
    if (value)
        g_ptr_array_add(headers, g_strdelimit(g_strconcat(start, value, NULL), "\r\n", ' '));
}

json_t *messages_with_system(json_t *messages, const ChatOptions *options) {
    json_t *all = json_array();
    if (options->system_prompt)
        chat_add_message(all, "system", json_string_value(options->system_prompt));
    json_array_extend(all, messages);
    return all;
}

void names_add(GPtrArray *names, const json_t *array, const char *key) {
    size_t i;
    const json_t *item;
    json_array_foreach (array, i, item)
        if (json_text_at(item, key))
            g_ptr_array_add(names, g_strdup(json_text_at(item, key)));
}
