#include "app/programs/judge0/callback.h"

#include <curl/curl.h>
#include <netdb.h>

#include "base/address.h"
#include "base/settings.h"

#define INTERNAL "callbacks to internal addresses are not allowed"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CURL, curl_easy_cleanup)

void callbacks_check_setting(GError **error) {
    g_auto(GStrv) exceptions = setting_list("callback-networks");
    for (char **text = exceptions; *text; text++)
        if (!network_parse(*text, &(Network){0}))
            fail(error, ERROR_INPUT, "--callback-networks: \"%s\" is no address or network", *text);
}

static bool is_allowed(const Network *address) {
    g_auto(GStrv) exceptions = setting_list("callback-networks");
    return address_is_public(address) || networks_contain((const char *const *)exceptions, address);
}

const char *callback_objection(const char *url) {
    g_autoptr(GUri) parts = g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL);
    const char *host = parts ? g_uri_get_host(parts) : NULL;
    if (!host || !*host ||
        !g_strv_contains((const char *[]){"http", "https", NULL}, g_uri_get_scheme(parts)))
        return "is not an http or https URL";
    Network address;
    return network_parse(host, &address) && !is_allowed(&address) ? INTERNAL : NULL;
}

/* Sees each address that is about to be used, however the name was spelled or resolved. */
static curl_socket_t open_socket(void *refused, G_GNUC_UNUSED curlsocktype purpose,
                                 struct curl_sockaddr *to) {
    char host[NI_MAXHOST];
    Network address;
    if (getnameinfo(&to->addr, to->addrlen, host, sizeof host, NULL, 0, NI_NUMERICHOST) == 0 &&
        network_parse(host, &address) && is_allowed(&address))
        return socket(to->family, to->socktype | SOCK_CLOEXEC, to->protocol);
    *(bool *)refused = true;
    return CURL_SOCKET_BAD;
}

/* Only the status matters, so the transfer ends where the body starts. */
static size_t refuse_body(G_GNUC_UNUSED char *chunk, G_GNUC_UNUSED size_t one,
                          G_GNUC_UNUSED size_t size, G_GNUC_UNUSED void *data) {
    return 0;
}

bool callback_send(const char *url, const json_t *body, GError **error) {
    g_autoptr(CURL) transfer = curl_easy_init();
    g_autofree char *text = json_to_text(body);
    struct curl_slist *headers =
        curl_slist_append(curl_slist_append(NULL, "Content-Type: application/json"), "Expect:");
    bool refused = false;
    curl_easy_setopt(transfer, CURLOPT_URL, url);
    curl_easy_setopt(transfer, CURLOPT_PROTOCOLS_STR, "http,https");
    /* A proxy would resolve the name out of our sight. */
    curl_easy_setopt(transfer, CURLOPT_PROXY, "");
    curl_easy_setopt(transfer, CURLOPT_OPENSOCKETFUNCTION, open_socket);
    curl_easy_setopt(transfer, CURLOPT_OPENSOCKETDATA, &refused);
    curl_easy_setopt(transfer, CURLOPT_CUSTOMREQUEST, "PUT");
    curl_easy_setopt(transfer, CURLOPT_POSTFIELDS, text);
    curl_easy_setopt(transfer, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(transfer, CURLOPT_USERAGENT, "assay/" ASSAY_VERSION);
    curl_easy_setopt(transfer, CURLOPT_WRITEFUNCTION, refuse_body);
    curl_easy_setopt(transfer, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(transfer, CURLOPT_TIMEOUT, (long)CALLBACK_SECONDS);
    CURLcode code = curl_easy_perform(transfer);
    curl_slist_free_all(headers);
    if (code == CURLE_OK || code == CURLE_WRITE_ERROR)
        return true;
    return refused ? fail(error, ERROR_FORBIDDEN, INTERNAL)
                   : fail(error, ERROR_UNAVAILABLE, "%s", curl_easy_strerror(code));
}
