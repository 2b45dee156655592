#include "base/log.h"

#include <string.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/clock.h"
#include "base/json.h"

static _Thread_local const char *request_id;

void log_set_request(const char *id) {
    request_id = id;
}

const char *log_request(void) {
    return request_id;
}

void log_event(LogLevel level, const char *message, json_t *fields) {
    static const char *const names[] = {"info", "warning", "error"};
    json_auto_t *line = json_pack("{so ss}", "time", time_to_json(now_ms()), "level", names[level]);
    json_set_text(line, "message", message);
    json_set_text(line, "request_id", request_id);
    json_object_update_new(line, fields);
    g_autofree char *text = json_to_text(line);
    size_t size = strlen(text);
    text[size] = '\n';
    (void)fd_write_all(STDERR_FILENO, text, size + 1);
}

void log_failure(const char *action, GError **error) {
    if (!*error)
        return;
    json_t *fields = json_object();
    json_set_text(fields, "error", (*error)->message);
    log_event(LOG_ERROR, action, fields);
    g_clear_error(error);
}
