/* Untrusted data travels as GBytes: it may hold NUL and need not be UTF-8. NULL counts as empty. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *data; /* never NULL; not terminated */
    size_t size;
} Span;

Span bytes_span(GBytes *bytes);
GBytes *bytes_from_text(const char *text);
GBytes *bytes_ref(GBytes *bytes);
/* Valid UTF-8 without NUL, for showing; anything else becomes U+FFFD. */
char *bytes_to_text(GBytes *bytes);
/* The same, cut to about `most` bytes with the middle left out. */
char *bytes_excerpt(GBytes *bytes, size_t most);
/* The bytes after a UTF-8 byte order mark, if they start with one. */
GBytes *bytes_without_bom(GBytes *bytes);
/* A file that cannot be read, or is larger than `most`, is ERROR_INPUT. */
GBytes *bytes_read_file(const char *path, size_t most, GError **error);
/* Writes everything, or returns false with errno set. */
bool fd_write_all(int fd, const void *data, size_t size);
