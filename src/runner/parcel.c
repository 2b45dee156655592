#include "runner/parcel.h"

#include <string.h>

#include "base/bytes.h"
#include "base/list.h"

#define END "0 end\n"

GBytes *parcel_pack(const GPtrArray *fields) {
    GString *packed = g_string_new(NULL);
    FOR_EACH (File, field, fields) {
        Span content = bytes_span(field->content);
        g_string_append_printf(packed, "%zu %s\n", content.size, field->name);
        g_string_append_len(packed, content.data, (gssize)content.size);
    }
    return g_string_free_to_bytes(g_string_append(packed, END));
}

bool parcel_unpack(const GByteArray *packed, GPtrArray *fields) {
    const char *at = (const char *)packed->data;
    for (size_t left = packed->len; left > 0;) {
        if (left == strlen(END) && memcmp(at, END, left) == 0)
            return true;
        const char *line_end = memchr(at, '\n', left);
        if (!line_end || !g_ascii_isdigit(*at))
            return false;
        char *name;
        guint64 size = g_ascii_strtoull(at, &name, 10);
        left -= (size_t)(line_end + 1 - at);
        if (*name++ != ' ' || size > left)
            return false;
        if (fields) {
            g_autofree char *text = g_strndup(name, (size_t)(line_end - name));
            g_autoptr(GBytes) content = g_bytes_new(line_end + 1, size);
            files_add(fields, text, content);
        }
        at = line_end + 1 + size;
        left -= size;
    }
    return false;
}
