/* Reads JSON objects one at a time from JSON Lines or a JSON array, gzipped or not. JSON Lines take
 * the memory of one line. Values that other writers allow and JSON readers do not (integers beyond
 * 64 bits, NaN, Infinity) arrive as strings, and half a surrogate pair as U+FFFD. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

#include "base/bytes.h"

typedef struct RecordReader RecordReader;

RecordReader *records_open(const char *path, GError **error);
/* The next object, which the caller owns. NULL at the end, and on a fault, which sets `error`. */
json_t *records_next(RecordReader *reader, GError **error);
/* The line on which the last record began, from 1. */
size_t records_line(const RecordReader *reader);
/* Sets ERROR_INPUT as "FILE:LINE: cause" for the last record, and returns false. */
bool records_fail(const RecordReader *reader, GError **error, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void records_close(RecordReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RecordReader, records_close)

/* A field that holds a string or an integer, as text; otherwise NULL. */
char *record_id(const json_t *record, const char *key);
/* All of a JSON string, which may hold NUL; empty for any other value. */
Span json_span(const json_t *string);
