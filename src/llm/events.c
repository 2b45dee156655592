#include "llm/events.h"

#include <string.h>

enum {
    MOST_EVENT_BYTES = 16 << 20
};

struct EventReader {
    EventHandler handler;
    void *data;
    GString *line, *event, *stray;
    bool is_error, after_return, started, garbled;
};

EventReader *events_new(EventHandler handler, void *data) {
    EventReader *reader = g_new(EventReader, 1);
    *reader =
        (EventReader){handler, data, g_string_new(NULL), g_string_new(NULL), g_string_new(NULL)};
    return reader;
}

static bool deliver(EventReader *reader, const GString *text) {
    g_autofree char *valid = g_utf8_make_valid(text->str, (gssize)text->len);
    json_auto_t *json = json_loads(valid, JSON_ALLOW_NUL, NULL);
    size_t i;
    json_t *item;
    json_array_foreach (json, i, item)
        reader->handler(item, reader->is_error, reader->data);
    if (json_is_object(json))
        reader->handler(json, reader->is_error, reader->data);
    return json;
}

static void end_event(EventReader *reader) {
    const char *text = g_strchomp(reader->event->str);
    g_string_set_size(reader->event, strlen(text));
    if (*text && !g_str_equal(text, "[DONE]") && !deliver(reader, reader->event)) {
        reader->garbled = true;
        g_string_append(reader->stray, text);
    }
    g_string_truncate(reader->event, 0);
    reader->is_error = false;
}

/* The value of a server-sent field, or NULL if the line is another. */
static const char *field(const char *line, const char *name) {
    if (!g_str_has_prefix(line, name))
        return NULL;
    return line + strlen(name) + (line[strlen(name)] == ' ');
}

static void end_line(EventReader *reader) {
    if (!reader->started && g_str_has_prefix(reader->line->str, "\xEF\xBB\xBF"))
        g_string_erase(reader->line, 0, 3);
    reader->started = true;
    const char *line = reader->line->str, *value;
    if (!*line)
        end_event(reader);
    else if ((value = field(line, "data:")))
        g_string_append_c(g_string_append(reader->event, value), '\n');
    else if ((value = field(line, "event:")))
        reader->is_error = g_str_equal(value, "error");
    else if (!field(line, ":") && !field(line, "id:") && !field(line, "retry:") &&
             !(*line == '{' && deliver(reader, reader->line)))
        g_string_append_c(g_string_append(reader->stray, line), '\n');
    g_string_truncate(reader->line, 0);
}

bool events_feed(EventReader *reader, const char *chunk, size_t size) {
    for (size_t i = 0; i < size; i++) {
        char c = chunk[i];
        if (c != '\r' && c != '\n')
            g_string_append_c(reader->line, c);
        else if (c == '\r' || !reader->after_return)
            end_line(reader);
        reader->after_return = c == '\r';
    }
    return reader->line->len + reader->event->len + reader->stray->len <= MOST_EVENT_BYTES;
}

void events_finish(EventReader *reader) {
    end_line(reader);
    end_event(reader);
    if (reader->stray->len > 0 && deliver(reader, reader->stray))
        g_string_truncate(reader->stray, 0);
    reader->garbled |= *reader->stray->str == '{';
}

bool events_garbled(const EventReader *reader) {
    return reader->garbled;
}

const char *events_stray_text(const EventReader *reader) {
    return reader->stray->str;
}

void events_free(EventReader *reader) {
    if (!reader)
        return;
    g_string_free(reader->line, true);
    g_string_free(reader->event, true);
    g_string_free(reader->stray, true);
    g_free(reader);
}
