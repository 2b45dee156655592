#include "dispatch/judge0/wire.h"

#include <archive.h>
#include <archive_entry.h>
#include <math.h>

#include "base/error.h"
#include "base/file.h"
#include "base/list.h"
#include "runner/language.h"

#define IDS(...) ((const int[]){__VA_ARGS__, 0})

enum {
    MOST_ZIP_MEMBERS = 2000,
    BLOCK_SIZE = 1 << 16,
};

const Judge0Language judge0_languages[] = {
    {LANGUAGE_BASH, "script.sh", false, IDS(46)},
    {"c", "main.c", true, IDS(103, 50, 49, 48)},
    {"cpp", "main.cpp", true, IDS(105, 54, 53, 52)},
    {"go", "main.go", true, IDS(107, 106, 95, 60)},
    {"java", "Main.java", true, IDS(91, 62)},
    {"javascript", "script.js", false, IDS(102, 97, 93, 63)},
    {LANGUAGE_SCRIPTED, NULL, false, IDS(JUDGE0_MULTI_FILE)},
    {"python", "script.py", false, IDS(113, 109, 100, 92, 71)},
    {"typescript", "script.ts", true, IDS(101, 94, 74)},
    {0},
};

const Judge0Language *judge0_language_of_id(int64_t id) {
    for (const Judge0Language *row = judge0_languages; row->language; row++)
        for (const int *known = row->ids; *known; known++)
            if (*known == id)
                return row;
    return NULL;
}

const Judge0Language *judge0_language_named(const char *name) {
    const Language *language = language_find_runnable(name);
    for (const Judge0Language *row = judge0_languages; language && row->language; row++)
        if (g_str_equal(row->language, language->name) && row->source_file)
            return row;
    return NULL;
}

json_t *base64_to_json(GBytes *bytes) {
    Span span = bytes_span(bytes);
    g_autofree char *text = bytes ? g_base64_encode((const guchar *)span.data, span.size) : NULL;
    return text ? json_string_nocheck(text) : json_null();
}

GBytes *base64_from_json(const json_t *text) {
    if (!json_is_string(text))
        return NULL;
    const char *given = json_string_value(text);
    GString *clean = g_string_sized_new(json_string_length(text) + 3);
    for (size_t i = 0; i < json_string_length(text); i++)
        if (g_ascii_isalnum(given[i]) || given[i] == '+' || given[i] == '/')
            g_string_append_c(clean, given[i]);
    g_string_truncate(clean, clean->len - (clean->len % 4 == 1));
    while (clean->len % 4)
        g_string_append_c(clean, '=');
    gsize size = 0;
    if (clean->len)
        g_base64_decode_inplace(clean->str, &size);
    return g_string_free_to_bytes(g_string_truncate(clean, size));
}

bool number_from_json(const json_t *value, double *number) {
    const char *text = json_string_value(value);
    char *end = NULL;
    *number = text ? g_ascii_strtod(text, &end) : json_number_value(value);
    return text ? end != text && !*end && isfinite(*number) : json_is_number(value);
}

static la_ssize_t collect(G_GNUC_UNUSED struct archive *archive, void *zip, const void *block,
                          size_t size) {
    g_byte_array_append(zip, block, (guint)size);
    return (la_ssize_t)size;
}

GBytes *zip_pack(const GPtrArray *files) {
    GByteArray *zip = g_byte_array_new();
    struct archive *archive = archive_write_new();
    archive_write_set_format_zip(archive);
    archive_write_set_bytes_in_last_block(archive, 1);
    archive_write_open(archive, zip, NULL, collect, NULL);
    FOR_EACH (File, file, files) {
        Span content = bytes_span(file->content);
        struct archive_entry *header = archive_entry_new();
        archive_entry_set_pathname(header, file->name);
        archive_entry_set_mode(header, AE_IFREG | (file->executable ? 0755 : 0644));
        archive_entry_set_size(header, (la_int64_t)content.size);
        archive_write_header(archive, header);
        archive_write_data(archive, content.data, content.size);
        archive_entry_free(header);
    }
    archive_write_free(archive);
    return g_byte_array_free_to_bytes(zip);
}

typedef struct archive Unzipper;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unzipper, archive_read_free)

static bool add_member(Unzipper *archive, struct archive_entry *header, size_t *room,
                       GPtrArray *files, GError **error) {
    const char *path = archive_entry_pathname(header);
    while (path && g_str_has_prefix(path, "./"))
        path += 2;
    g_autofree char *name = g_utf8_make_valid(path ? path : "", -1);
    if (archive_entry_filetype(header) == AE_IFDIR)
        return true;
    if (archive_entry_filetype(header) != AE_IFREG || !file_name_is_safe(name))
        return fail(error, ERROR_INPUT, "may hold only plain files that stay in their folder");
    g_autoptr(GByteArray) content = g_byte_array_new();
    guint8 block[BLOCK_SIZE];
    for (la_ssize_t size; (size = archive_read_data(archive, block, sizeof block));) {
        if (size < 0 || (size_t)size > *room)
            return fail(error, ERROR_INPUT, size < 0 ? "is damaged" : "unpacks to too much");
        *room -= (size_t)size;
        g_byte_array_append(content, block, (guint)size);
    }
    g_autoptr(GBytes) bytes = g_byte_array_free_to_bytes(g_steal_pointer(&content));
    files_add(files, name, bytes)->executable = archive_entry_perm(header) & S_IXUSR;
    return true;
}

bool zip_unpack(GBytes *zip, size_t most_bytes, GPtrArray *files, GError **error) {
    g_autoptr(Unzipper) archive = archive_read_new();
    archive_read_support_format_zip_seekable(archive);
    archive_read_support_format_zip_streamable(archive);
    Span span = bytes_span(zip);
    int status = archive_read_open_memory(archive, span.data, span.size);
    for (int members = 0; status >= ARCHIVE_WARN; members++) {
        struct archive_entry *header;
        if ((status = archive_read_next_header(archive, &header)) == ARCHIVE_EOF)
            return true;
        if (members == MOST_ZIP_MEMBERS)
            return fail(error, ERROR_INPUT, "holds more than %d files", MOST_ZIP_MEMBERS);
        if (status >= ARCHIVE_WARN && !add_member(archive, header, &most_bytes, files, error))
            return false;
    }
    return fail(error, ERROR_INPUT, "is not a zip archive");
}
