/* What needs no server: addresses, keys, and the splitting of streams. */
#include "llm/provider.h"

#include <string.h>

#include "base/json.h"
#include "llm/events.h"

static Endpoint *ollama_at(const char *host) {
    g_setenv("OLLAMA_HOST", host, true);
    return endpoint_from_environment(provider_find("ollama", NULL), NULL, NULL);
}

static void test_ollama_hosts(void) {
    static const char *const forms[][2] = {
        {"", "http://127.0.0.1:11434"},
        {"box", "http://box:11434"},
        {"box:1", "http://box:1"},
        {":2", "http://127.0.0.1:2"},
        {"0.0.0.0", "http://127.0.0.1:11434"},
        {"::", "http://[::1]:11434"},
        {"::1", "http://[::1]:11434"},
        {"[::1]:3", "http://[::1]:3"},
        {"http://box", "http://box"},
        {" https://box:4/a/ ", "https://box:4/a"},
        {"ollama.com", "https://ollama.com"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autoptr(Endpoint) endpoint = ollama_at(forms[i][0]);
        g_assert_cmpstr(endpoint->base, ==, forms[i][1]);
    }
    g_assert_null(ollama_at("ftp://box"));
    g_assert_null(ollama_at("box:port"));
}

static void test_ollama_key_is_for_the_hosted_service(void) {
    g_setenv("OLLAMA_API_KEY", "secret-key", true);
    g_autoptr(Endpoint) hosted = ollama_at("ollama.com");
    g_assert_cmpstr(hosted->key, ==, "secret-key");
    for (const char *const *host = WORDS("box", "http://ollama.com", "https://ollama.com.example");
         *host; host++) {
        g_autoptr(Endpoint) other = ollama_at(*host);
        g_assert_null(other->key);
    }
}

static void test_a_default_address_needs_its_key(void) {
    for (const Provider *const *row = providers; *row; row++) {
        if (!(*row)->needs_key)
            continue;
        g_unsetenv((*row)->base_variable);
        for (const char *const *name = (*row)->key_variables; *name; name++)
            g_unsetenv(*name);
        g_autoptr(GError) error = NULL;
        g_assert_false(provider_is_configured(*row));
        g_assert_null(endpoint_from_environment(*row, NULL, &error));
        g_assert_nonnull(strstr(error->message, (*row)->key_variables[0]));
    }
}

static void collect(json_t *event, bool is_error, void *text) {
    g_string_append_printf(text, "%s%s;", is_error ? "!" : "", json_text_or_empty(event, "t"));
}

static void test_events_survive_any_split(void) {
    const char *stream = "\xEF\xBB\xBF"
                         "data: {\"t\":\"a\"}\n\n"
                         ": keep-alive\r\n\r\n"
                         "id: 1\rdata:{\"t\":\rdata: \"é\"}\r\r"
                         "event: error\r\ndata: {\"t\":\"c\"}\r\n\r\n"
                         "{\"t\":\"d\"}\n"
                         "data: [DONE]\n\n"
                         "[{\n  \"t\": \"e\"\n}]";
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 500; round++) {
        g_autoptr(GString) seen = g_string_new(NULL);
        g_autoptr(EventReader) reader = events_new(collect, seen);
        for (const char *at = stream; *at;) {
            size_t size = strnlen(at, (size_t)g_rand_int_range(random, 1, 2 + round % 40));
            g_assert_true(events_feed(reader, at, size));
            at += size;
        }
        events_finish(reader);
        g_assert_cmpstr(seen->str, ==, "a;é;!c;d;e;");
        g_assert_false(events_garbled(reader));
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/provider/ollama-hosts", test_ollama_hosts);
    g_test_add_func("/provider/ollama-key", test_ollama_key_is_for_the_hosted_service);
    g_test_add_func("/provider/missing-key", test_a_default_address_needs_its_key);
    g_test_add_func("/provider/events", test_events_survive_any_split);
    return g_test_run();
}
