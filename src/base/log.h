/* The log of a process that serves: one JSON object a line, on standard error. */
#pragma once

#include <glib.h>
#include <jansson.h>

typedef enum {
    LOG_INFO,
    LOG_WARNING,
    LOG_ERROR,
} LogLevel;

/* Takes `fields`, which may be NULL. */
void log_event(LogLevel level, const char *message, json_t *fields);
/* Logs and clears an error, if there is one, that has nobody else to go to. */
void log_failure(const char *action, GError **error);
/* The request that this thread works for, or NULL. It is borrowed, and goes into each line. */
void log_set_request(const char *id);
const char *log_request(void);
