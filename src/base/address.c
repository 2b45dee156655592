#include "base/address.h"

#include <arpa/inet.h>
#include <glib.h>
#include <string.h>

bool network_parse(const char *text, Network *network) {
    g_auto(GStrv) parts = g_strsplit(text, "/", 2);
    bool is_v4 = !strchr(text, ':');
    g_autofree char *full = g_strconcat(is_v4 ? "::ffff:" : "", parts[0], NULL);
    guint64 most = is_v4 ? 32 : 128, bits = most;
    if (!parts[0] || (is_v4 && !strchr(parts[0], '.')) ||
        inet_pton(AF_INET6, full, &network->address) != 1 ||
        (parts[1] && !g_ascii_string_to_unsigned(parts[1], 10, 0, most, &bits, NULL)))
        return false;
    network->bits = (unsigned)(128 - most + bits);
    return true;
}

bool network_contains(const Network *network, const Network *address) {
    const uint8_t *a = network->address.s6_addr, *b = address->address.s6_addr;
    unsigned whole = network->bits / 8, rest = network->bits % 8;
    return memcmp(a, b, whole) == 0 && (rest == 0 || (a[whole] ^ b[whole]) >> (8 - rest) == 0);
}

bool networks_contain(const char *const *networks, const Network *address) {
    for (Network network; *networks; networks++)
        if (network_parse(*networks, &network) && network_contains(&network, address))
            return true;
    return false;
}

bool address_is_public(const Network *address) {
    static const char *const routed[] = {"0.0.0.0/0", "2000::/3", NULL};
    /* The last two are Teredo and 6to4, which carry an IPv4 address inside. */
    static const char *const special[] = {"0.0.0.0/8",
                                          "10.0.0.0/8",
                                          "100.64.0.0/10",
                                          "127.0.0.0/8",
                                          "169.254.0.0/16",
                                          "172.16.0.0/12",
                                          "192.0.0.0/24",
                                          "192.168.0.0/16",
                                          "198.18.0.0/15",
                                          "224.0.0.0/3",
                                          "2001::/32",
                                          "2002::/16",
                                          NULL};
    return networks_contain(routed, address) && !networks_contain(special, address);
}

bool address_is_loopback(const char *text) {
    Network address, v4;
    return network_parse(text, &address) && network_parse("127.0.0.0/8", &v4) &&
           (network_contains(&v4, &address) || IN6_IS_ADDR_LOOPBACK(&address.address));
}
