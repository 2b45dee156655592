#include "store/driver.h"

#include <string.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/json.h"
#include "base/log.h"

const Driver *driver_for(const char *location) {
    bool postgres =
        g_str_has_prefix(location, "postgres://") || g_str_has_prefix(location, "postgresql://");
    return postgres ? &postgres_driver : &sqlite_driver;
}

void row_set(json_t *row, const char *name, json_t *stored) {
    size_t size = strlen(name);
    json_t *value = NULL;
    if (g_str_has_suffix(name, "_json")) {
        size -= strlen("_json");
        if (json_is_string(stored))
            value = json_loadb(json_string_value(stored), json_string_length(stored),
                               JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    } else if (json_is_integer(stored) && g_str_has_suffix(name, "_at")) {
        value = time_to_json(json_integer_value(stored));
    } else if (json_is_integer(stored) &&
               (g_str_has_prefix(name, "is_") || g_str_has_prefix(name, "has_"))) {
        value = json_boolean(json_integer_value(stored));
    }
    json_object_setn_new_nocheck(row, name, size, value ? value : stored);
    if (value)
        json_decref(stored);
}

bool driver_fail(GError **error, bool conflict, const char *cause, const char *sql) {
    if (conflict)
        return fail(error, ERROR_CONFLICT, "that exists already");
    json_t *fields = json_object();
    g_autofree char *start = g_strndup(sql, 200);
    json_set_text(fields, "error", cause);
    json_set_text(fields, "sql", start);
    log_event(LOG_ERROR, "the database failed", fields);
    return fail(error, ERROR_UNAVAILABLE, "the database failed; the log has the cause");
}
