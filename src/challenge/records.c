#include "challenge/records.h"

#include <archive.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/fd.h"
#include "base/json.h"

enum {
    BLOCK_SIZE = 1 << 16,
    MOST_MIB = 256, /* of one line, or of a file that is not JSON Lines */
};

typedef enum {
    PLACE_START,
    PLACE_TOP, /* outside any array */
    PLACE_FIRST_ELEMENT,
    PLACE_NEXT_ELEMENT,
} Place;

struct RecordReader {
    char *path;
    int fd;
    struct archive *stream; /* NULL once it is exhausted */
    GString *buffer;
    size_t at, end;     /* the unread part of the text being parsed: one line, or the whole file */
    size_t line;        /* of `at` */
    size_t record_line; /* of the last record */
    bool whole_file, mended;
    Place place;
};

bool records_fail(const RecordReader *reader, GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail(error, ERROR_INPUT, "%s:%zu: %s", reader->path, reader->record_line, cause);
}

static bool fail_here(RecordReader *reader, GError **error, const char *cause) {
    reader->record_line = reader->line;
    return records_fail(reader, error, "%s", cause);
}

static const char *stream_fault(struct archive *stream) {
    const char *fault = archive_error_string(stream);
    return fault ? fault : "the file is damaged";
}

RecordReader *records_open(const char *path, GError **error) {
    g_autoptr(RecordReader) reader = g_new0(RecordReader, 1);
    *reader = (RecordReader){.path = g_strdup(path), .buffer = g_string_new(NULL), .line = 1};
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        reader->fd = -1;
        errno = EISDIR;
    } else {
        reader->fd = open(path, O_RDONLY | O_CLOEXEC);
    }
    if (reader->fd < 0) {
        fail_errno(error, ERROR_INPUT, "cannot read %s", path);
        return NULL;
    }
    reader->stream = archive_read_new();
    archive_read_support_filter_gzip(reader->stream);
    archive_read_support_format_raw(reader->stream);
    archive_read_support_format_empty(reader->stream);
    struct archive_entry *entry;
    int status = archive_read_open_fd(reader->stream, reader->fd, BLOCK_SIZE);
    if (status == ARCHIVE_OK)
        status = archive_read_next_header(reader->stream, &entry);
    if (status < ARCHIVE_WARN) {
        fail(error, ERROR_INPUT, "cannot read %s: %s", path, stream_fault(reader->stream));
        return NULL;
    }
    if (status == ARCHIVE_EOF)
        g_clear_pointer(&reader->stream, archive_read_free);
    return g_steal_pointer(&reader);
}

void records_close(RecordReader *reader) {
    if (!reader)
        return;
    archive_read_free(reader->stream);
    fd_close(&reader->fd);
    g_string_free(reader->buffer, TRUE);
    g_free(reader->path);
    g_free(reader);
}

size_t records_line(const RecordReader *reader) {
    return reader->record_line;
}

/* Drops what has been parsed, and appends one block. */
static bool read_block(RecordReader *reader, GError **error) {
    g_string_erase(reader->buffer, 0, (gssize)reader->at);
    reader->at = 0;
    reader->record_line = reader->line;
    if (reader->buffer->len > (size_t)MOST_MIB << 20)
        return records_fail(reader, error, "%s is larger than the limit of %d MiB",
                            reader->whole_file ? "a file that is not JSON Lines" : "the line",
                            MOST_MIB);
    char block[BLOCK_SIZE];
    la_ssize_t count = archive_read_data(reader->stream, block, sizeof block);
    if (count < 0)
        return records_fail(reader, error, "%s", stream_fault(reader->stream));
    if (count == 0)
        g_clear_pointer(&reader->stream, archive_read_free);
    g_string_append_len(reader->buffer, block, count);
    return true;
}

/* Moves `end` to the end of the line that begins at `at`, or of the whole file. */
static bool take_text(RecordReader *reader, GError **error) {
    reader->mended = false;
    for (size_t searched = 0;;) {
        const char *start = reader->buffer->str + reader->at;
        size_t size = reader->buffer->len - reader->at;
        const char *newline =
            reader->whole_file ? NULL : memchr(start + searched, '\n', size - searched);
        if (newline || !reader->stream) {
            reader->end = reader->at + (newline ? (size_t)(newline - start) + 1 : size);
            return true;
        }
        searched = size;
        if (!read_block(reader, error))
            return false;
    }
}

static void advance(RecordReader *reader, size_t count) {
    const char *at = reader->buffer->str + reader->at, *end = at + count;
    for (; (at = memchr(at, '\n', (size_t)(end - at))); at++)
        reader->line++;
    reader->at += count;
}

/* Sets `next` to the next character that is not space, or to EOF. Files joined with cat have a byte
 * order mark on later lines too. */
static bool peek(RecordReader *reader, int *next, GError **error) {
    for (;;) {
        if (reader->at == reader->end && !take_text(reader, error))
            return false;
        const char *at = reader->buffer->str + reader->at;
        *next = reader->at == reader->end ? EOF : (unsigned char)*at;
        if (strncmp(at, "\xEF\xBB\xBF", 3) == 0)
            advance(reader, 3);
        else if (*next != EOF && g_ascii_isspace(*next))
            advance(reader, 1);
        else
            return true;
    }
}

static gboolean mend_token(const GMatchInfo *match, GString *mended, void *data) {
    (void)data;
    g_autofree char *token = g_match_info_fetch(match, 0);
    bool integer = token[strspn(token, "-0123456789")] == '\0';
    bool fits = integer ? g_ascii_string_to_signed(token, 10, G_MININT64, G_MAXINT64, NULL, NULL)
                        : isfinite(g_ascii_strtod(token, NULL));
    g_string_append_printf(mended, fits ? "%s" : "\"%s\"", token);
    return FALSE;
}

/* Rewrites the values that Python writes and Jansson refuses. False if there were none. */
static bool mend(RecordReader *reader) {
    g_autoptr(GRegex) number =
        g_regex_new("\"(?:[^\"\\\\]++|\\\\.)*+\"(*SKIP)(*FAIL)|NaN|-?Infinity|"
                    "-?\\d++(?:\\.\\d++)?+(?:[eE][-+]?\\d++)?+",
                    G_REGEX_RAW, 0, NULL);
    const char *text = reader->buffer->str + reader->at;
    gssize size = (gssize)(reader->end - reader->at);
    g_autofree char *paired = json_mend_surrogates(text, (size_t)size);
    g_autofree char *mended =
        paired ? g_regex_replace_eval(number, paired, -1, 0, 0, mend_token, NULL, NULL) : NULL;
    if (!mended)
        return false;
    g_string_erase(reader->buffer, (gssize)reader->at, size);
    g_string_insert(reader->buffer, (gssize)reader->at, mended);
    reader->end = reader->at + strlen(mended);
    return true;
}

static json_t *parse(RecordReader *reader, GError **error) {
    json_error_t fault;
    json_t *record;
    for (;; reader->mended = true) {
        record =
            json_loadb(reader->buffer->str + reader->at, reader->end - reader->at,
                       JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, &fault);
        if (record || reader->mended || !mend(reader))
            break;
    }
    reader->record_line = reader->line;
    if (record) {
        advance(reader, (size_t)fault.position);
        return record;
    }
    if (reader->whole_file)
        reader->record_line += (size_t)MAX(fault.line, 1) - 1;
    if (json_error_code(&fault) == json_error_invalid_utf8)
        records_fail(reader, error, "the text is not UTF-8");
    else if (json_error_code(&fault) == json_error_premature_end_of_input)
        records_fail(reader, error, "the record is cut short");
    else
        records_fail(reader, error, "invalid JSON: %s", fault.text);
    return NULL;
}

/* An array, or an object laid out over several lines, is parsed from the whole file. */
static bool choose_layout(RecordReader *reader, int first, GError **error) {
    const char *rest = reader->buffer->str + reader->at + 1;
    reader->whole_file = first == '[' || (first == '{' && rest[strspn(rest, " \t\r")] == '\n');
    reader->place = first == '[' ? PLACE_FIRST_ELEMENT : PLACE_TOP;
    if (first == 0xFF || first == 0xFE)
        return fail_here(reader, error, "the text is UTF-16; save it as UTF-8");
    if (first == '[')
        advance(reader, 1);
    return !reader->whole_file || take_text(reader, error);
}

/* Passes the punctuation before the next record, and sets `next` to its first character or EOF. */
static bool find_record(RecordReader *reader, int *next, GError **error) {
    if (!peek(reader, next, error))
        return false;
    if (reader->place == PLACE_START && *next != EOF &&
        !(choose_layout(reader, *next, error) && peek(reader, next, error)))
        return false;
    if (reader->place == PLACE_START || reader->place == PLACE_TOP)
        return true;
    bool closed = *next == ']', separated = *next == ',' && reader->place == PLACE_NEXT_ELEMENT;
    if (!closed && !separated && reader->place == PLACE_NEXT_ELEMENT && *next != EOF)
        return fail_here(reader, error, "invalid JSON: ',' or ']' expected");
    reader->place = closed ? PLACE_TOP : PLACE_NEXT_ELEMENT;
    advance(reader, closed || separated);
    if (!peek(reader, next, error))
        return false;
    return closed || *next != EOF || fail_here(reader, error, "the array is cut short");
}

json_t *records_next(RecordReader *reader, GError **error) {
    int next;
    if (!find_record(reader, &next, error) || next == EOF)
        return NULL;
    if (next == '{')
        return parse(reader, error);
    fail_here(reader, error, "expected a JSON object, which begins with {");
    return NULL;
}

char *record_id(const json_t *record, const char *key) {
    const json_t *value = json_object_get(record, key);
    if (json_is_integer(value))
        return g_strdup_printf("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    /* A data frame turns a column of integers into 2.0, 3.0 and so on. */
    double real = json_real_value(value);
    if (json_is_real(value) && real == floor(real))
        return g_strdup_printf("%.0f", real);
    return g_strdup(json_string_value(value));
}

Span json_span(const json_t *string) {
    return json_is_string(string) ? (Span){json_string_value(string), json_string_length(string)}
                                  : (Span){"", 0};
}
