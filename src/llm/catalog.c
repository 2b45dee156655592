#include "llm/catalog.h"

#include <string.h>

#include "base/error.h"
#include "llm/exchange.h"

enum {
    MOST_PAGES = 100
};

static int by_name(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool fetch_pages(const Endpoint *endpoint, GPtrArray *names, GError **error) {
    const Provider *provider = endpoint->provider;
    g_autofree char *path = provider->list(NULL, names);
    for (int page = 0; path; page++) {
        if (page == MOST_PAGES)
            return fail(error, ERROR_UNAVAILABLE, "%s: the list does not end", provider->name);
        g_autoptr(Exchange) exchange = exchange_new(endpoint, &(ChatOptions){0}, path, NULL);
        g_auto(Fault) fault = {0};
        if (!exchange_conclude(exchange, curl_easy_perform(exchange->transfer), &fault))
            return fail(error, ERROR_UNAVAILABLE, "%s: %s", provider->name, fault.message);
        g_free(path);
        path = provider->list(exchange->document, names);
    }
    return true;
}

GPtrArray *catalog_fetch(const Provider *provider, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const char *const *name = provider->own_models; name && *name; name++)
        g_ptr_array_add(names, g_strdup(*name));
    g_autoptr(Endpoint) endpoint = endpoint_from_environment(provider, NULL, error);
    if (!endpoint || (provider->list && !fetch_pages(endpoint, names, error)))
        return NULL;
    g_ptr_array_sort(names, by_name);
    return g_steal_pointer(&names);
}
