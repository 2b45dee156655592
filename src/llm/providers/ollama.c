/* Ollama's own chat API, which alone can set the context size and forbid silent truncation. */
#include <string.h>

#include "base/json.h"
#include "llm/provider.h"

enum {
    DEFAULT_PORT = 11434
};

/* OLLAMA_HOST is also the address that the server binds, so it takes many forms: "host",
 * "host:port", ":port", "::1", "0.0.0.0" or a URL. */
static char *address_of_host(const char *value) {
    if (g_str_equal(value, "ollama.com"))
        return g_strdup("https://ollama.com");
    bool has_scheme = strstr(value, "://");
    bool bare_ipv6 = strchr(value, ':') && g_hostname_is_ip_address(value);
    g_autofree char *text = g_strdup_printf(has_scheme  ? "%s"
                                            : bare_ipv6 ? "http://[%s]"
                                                        : "http://%s",
                                            value);
    g_autoptr(GUri) uri = g_uri_parse(text, G_URI_FLAGS_ENCODED, NULL);
    if (!uri || !g_uri_get_host(uri))
        return g_strdup("");
    const char *host = g_uri_get_host(uri);
    if (!*host || g_str_equal(host, "0.0.0.0"))
        host = "127.0.0.1";
    else if (g_str_equal(host, "::"))
        host = "::1";
    int port = g_uri_get_port(uri) < 0 && !has_scheme ? DEFAULT_PORT : g_uri_get_port(uri);
    return g_uri_join(G_URI_FLAGS_ENCODED, g_uri_get_scheme(uri), g_uri_get_userinfo(uri), host,
                      port, g_uri_get_path(uri), NULL, NULL);
}

static void configure(Endpoint *endpoint) {
    g_autofree char *value = endpoint->base;
    endpoint->base = address_of_host(value);
    g_autoptr(GUri) uri = g_uri_parse(endpoint->base, G_URI_FLAGS_ENCODED, NULL);
    /* The key is for the hosted service alone. */
    if (!uri || !g_str_equal(g_uri_get_scheme(uri), "https") ||
        g_strcmp0(g_uri_get_host(uri), "ollama.com") != 0) {
        g_clear_pointer(&endpoint->key, g_free);
        endpoint->key_variable = NULL;
    }
}

static json_t *request(const char *model, json_t *messages, const ChatOptions *options,
                       char **path) {
    *path = g_strdup("/api/chat");
    json_auto_t *chosen = json_pack("{sO* sO* sO* sO* sO*}", "num_predict", options->max_tokens,
                                    "temperature", options->temperature, "top_p", options->top_p,
                                    "seed", options->seed, "num_ctx", options->context_size);
    json_t *think = json_text_is(options->reasoning_effort, "", "none") ? json_false()
                                                                        : options->reasoning_effort;
    /* Otherwise the server drops the front of a long prompt and says nothing. */
    return json_pack("{ss so sb sb sb sO* sO*}", "model", model, "messages",
                     messages_with_system(messages, options), "stream", true, "truncate", false,
                     "shift", false, "options", json_object_size(chosen) ? chosen : NULL, "think",
                     think);
}

static void read_event(Draft *draft, json_t *event) {
    draft_append(draft->text, json_at(event, "message.content"));
    if (!json_is_true(json_at(event, "done")))
        return;
    draft_set_reason(draft, "stop");
    draft_set_reason(draft, json_text_at(event, "done_reason"));
    draft_count(&draft->usage.input, event, "prompt_eval_count");
    draft_count(&draft->usage.output, event, "eval_count");
}

static char *list(const json_t *page, GPtrArray *names) {
    names_add(names, json_at(page, "models"), "name");
    return page ? NULL : g_strdup("/api/tags");
}

const Provider ollama_provider = {
    .name = "ollama",
    .default_base = "http://127.0.0.1:11434",
    .base_variable = "OLLAMA_HOST",
    .key_variables = WORDS("OLLAMA_API_KEY"),
    .concurrency = 2, /* the server queues all but one, unless it is told otherwise */
    .complete = WORDS("stop"),
    .truncated = WORDS("length"),
    .configure = configure,
    .request = request,
    .read_event = read_event,
    .list = list,
};
