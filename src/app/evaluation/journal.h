/* A file of JSON Lines that grows at its end. Callers keep a line's place, not the line, so memory
 * stays small however large a run is. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Journal Journal;

typedef struct {
    int64_t offset;
    size_t size; /* with the line end; 0 for no line */
} Place;

/* Creates the file if need be, and cuts off a last line that a crash left unfinished. */
Journal *journal_open(const char *path, GError **error);
Journal *journal_open_to_read(const char *path, GError **error);
/* A file with no name, which goes when it is closed. */
Journal *journal_scratch(GError **error);
void journal_close(Journal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Journal, journal_close)

/* The line reaches the operating system whole, or not at all. `place` may be NULL. */
bool journal_append(Journal *journal, const json_t *record, Place *place, GError **error);
/* The text of the line that journal_append wrote last. */
const char *journal_last_line(const Journal *journal);
/* Appends a line of another journal, and changes `place` to its new one. */
bool journal_copy(Journal *to, const Journal *from, Place *place, GError **error);
/* Takes what was appended to the disk itself. */
bool journal_sync(Journal *journal, GError **error);
json_t *journal_read(const Journal *journal, Place place, GError **error);

typedef struct {
    json_t *record; /* lent; NULL if the line is not a JSON object */
    Place place;
    size_t number;
} JournalLine;

typedef bool (*JournalVisitor)(const JournalLine *line, void *data, GError **error);

/* Visits each line but blank ones and an unfinished last one, until the visitor fails. */
bool journal_scan(const Journal *journal, JournalVisitor visit, void *data, GError **error);
