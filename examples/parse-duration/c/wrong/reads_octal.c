#include <stdlib.h>
#include <string.h>

long parse_duration(const char *text) {
    const char *at = text;
    long total = 0;
    for (const char *unit = "hms"; *unit; unit++) {
        size_t digits = strspn(at, "0123456789");
        total *= 60;
        if (digits >= 1 && digits <= 5 && at[digits] == *unit) {
            total += strtol(at, NULL, 0);
            at += digits + 1;
        }
    }
    return at == text || *at ? -1 : total;
}
