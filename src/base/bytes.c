#include "base/bytes.h"

#include <fcntl.h>
#include <string.h>

#include "base/error.h"
#include "base/fd.h"

Span bytes_span(GBytes *bytes) {
    gsize size = 0;
    const char *data = bytes ? g_bytes_get_data(bytes, &size) : NULL;
    return (Span){data ? data : "", size};
}

GBytes *bytes_from_text(const char *text) {
    return g_bytes_new(text, strlen(text));
}

GBytes *bytes_ref(GBytes *bytes) {
    return bytes ? g_bytes_ref(bytes) : NULL;
}

char *bytes_to_text(GBytes *bytes) {
    Span span = bytes_span(bytes);
    return g_utf8_make_valid(span.data, (gssize)span.size);
}

char *bytes_excerpt(GBytes *bytes, size_t most) {
    Span span = bytes_span(bytes);
    if (span.size <= most)
        return bytes_to_text(bytes);
    size_t half = most / 2;
    g_autofree char *head = g_utf8_make_valid(span.data, (gssize)half);
    g_autofree char *tail = g_utf8_make_valid(span.data + span.size - half, (gssize)half);
    return g_strdup_printf("%s\n[%zu bytes left out]\n%s", head, span.size - 2 * half, tail);
}

GBytes *bytes_without_bom(GBytes *bytes) {
    Span span = bytes_span(bytes);
    if (span.size >= 3 && memcmp(span.data, "\xEF\xBB\xBF", 3) == 0)
        return g_bytes_new_from_bytes(bytes, 3, span.size - 3);
    return bytes_ref(bytes);
}

GBytes *bytes_read_file(const char *path, size_t most, GError **error) {
    auto_fd int fd = open(path, O_RDONLY | O_CLOEXEC);
    g_autoptr(GString) content = g_string_new(NULL);
    char chunk[1 << 16];
    ssize_t count = -1;
    while (fd >= 0 && content->len <= most &&
           (count = TEMP_FAILURE_RETRY(read(fd, chunk, sizeof chunk))) > 0)
        g_string_append_len(content, chunk, count);
    if (count < 0) {
        fail_errno(error, ERROR_INPUT, "cannot read %s", path);
        return NULL;
    }
    if (content->len > most) {
        g_autofree char *limit = g_format_size_full(most, G_FORMAT_SIZE_IEC_UNITS);
        fail(error, ERROR_INPUT, "%s is larger than the limit of %s", path, limit);
        return NULL;
    }
    return g_bytes_new(content->str, content->len);
}

bool fd_write_all(int fd, const void *data, size_t size) {
    for (const char *at = data; size > 0;) {
        ssize_t count = TEMP_FAILURE_RETRY(write(fd, at, size));
        if (count < 0)
            return false;
        at += count;
        size -= (size_t)count;
    }
    return true;
}
