/* IP addresses and networks. IPv4 is held as IPv6 maps it, so both spellings compare alike. */
#pragma once

#include <netinet/in.h>
#include <stdbool.h>

typedef struct {
    struct in6_addr address;
    unsigned bits;
} Network;

/* "10.0.0.0/8", "::1"; an address is a network of one. */
bool network_parse(const char *text, Network *network);
bool network_contains(const Network *network, const Network *address);
/* Whether one of the networks, which are as network_parse() takes them, contains the address. */
bool networks_contain(const char *const *networks, const Network *address);
/* False for loopback, private, link-local and other special addresses. */
bool address_is_public(const Network *address);
bool address_is_loopback(const char *text);
