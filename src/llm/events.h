/* Splits a response body into JSON events, wherever its chunks happen to end. It reads server-sent
 * events, JSON Lines, and a plain JSON document, since a service may fall from one into another. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

/* `is_error` is true for a server-sent event named "error". The event is only lent. */
typedef void (*EventHandler)(json_t *event, bool is_error, void *data);

typedef struct EventReader EventReader;

EventReader *events_new(EventHandler handler, void *data);
/* False once a single event is too large. */
bool events_feed(EventReader *reader, const char *chunk, size_t size);
void events_finish(EventReader *reader);
/* Whether an event was not JSON, so that a part of the answer may be missing. */
bool events_garbled(const EventReader *reader);
/* The text that was no event at all, such as a proxy's error page. */
const char *events_stray_text(const EventReader *reader);
void events_free(EventReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EventReader, events_free)
