#include "base/clock.h"

#include <glib.h>
#include <time.h>

int64_t now_ms(void) {
    return g_get_real_time() / 1000;
}

json_t *time_to_json(int64_t ms) {
    struct tm parts = {0};
    char text[64];
    gmtime_r(&(time_t){ms / 1000}, &parts);
    size_t size = strftime(text, sizeof text, "%FT%T", &parts);
    g_snprintf(text + size, sizeof text - size, ".%03dZ", (int)(ms % 1000));
    return json_string_nocheck(text);
}

bool time_parse(const char *text, int64_t *ms) {
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(text, utc);
    if (time)
        *ms = 1000 * g_date_time_to_unix(time) + g_date_time_get_microsecond(time) / 1000;
    return time != NULL;
}
