/* Whose word to take for a client's address. */
#include <event2/keyvalq_struct.h>

#include "base/address.h"
#include "base/settings.h"
#include "http/request.h"

static GArray *proxies; /* Network */

bool proxies_load(GError **error) {
    proxies = g_array_new(false, false, sizeof(Network));
    g_auto(GStrv) given = setting_list("trusted-proxies");
    for (char **text = given; *text; text++) {
        Network network;
        if (!network_parse(*text, &network))
            return fail(error, ERROR_INPUT, "--trusted-proxies: \"%s\" is no address or network",
                        *text);
        g_array_append_val(proxies, network);
    }
    return true;
}

static bool is_proxy(const char *text) {
    Network address;
    for (unsigned i = 0; i < proxies->len && network_parse(text, &address); i++)
        if (network_contains(&g_array_index(proxies, Network, i), &address))
            return true;
    return false;
}

/* Each proxy appends whom it heard from, so the list is believed from its end. */
char *request_address(const Request *request) {
    const char *address = request->peer ? request->peer : "";
    if (!is_proxy(address))
        return g_strdup(address);
    g_autoptr(GString) chain = g_string_new(NULL);
    const struct evkeyvalq *headers = evhttp_request_get_input_headers(request->source);
    for (const struct evkeyval *header = headers->tqh_first; header; header = header->next.tqe_next)
        if (g_ascii_strcasecmp(header->key, "X-Forwarded-For") == 0)
            g_string_append_printf(chain, ",%s", header->value);
    g_auto(GStrv) hops = g_strsplit(chain->str, ",", -1);
    Network unused;
    for (unsigned i = g_strv_length(hops);
         i-- > 0 && is_proxy(address) && network_parse(g_strstrip(hops[i]), &unused);)
        address = hops[i];
    return g_strdup(address);
}
