#include "app/evaluation/journal.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/bytes.h"
#include "base/error.h"
#include "base/fd.h"
#include "grading/result.h"

struct Journal {
    char *path;
    int fd;
    int64_t size, synced_size;
    GString *buffer;
};

static Journal *journal_new(const char *path, int fd, GError **error) {
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0) {
        fail_errno(error, ERROR_INPUT, "cannot open %s", path);
        fd_close(&fd);
        return NULL;
    }
    Journal *journal = g_new(Journal, 1);
    *journal = (Journal){g_strdup(path), fd, status.st_size, status.st_size, g_string_new(NULL)};
    return journal;
}

static json_t *parse(const char *line, size_t size) {
    json_auto_t *json = json_loadb(line, size, JSON_ALLOW_NUL, NULL);
    return json_is_object(json) ? json_incref(json) : NULL;
}

static char *read_line(const Journal *journal, Place place, GError **error) {
    g_autofree char *line = g_malloc(place.size + 1);
    if (pread(journal->fd, line, place.size, place.offset) == (ssize_t)place.size)
        return g_steal_pointer(&line);
    fail(error, ERROR_UNAVAILABLE, "cannot read %s again", journal->path);
    return NULL;
}

static bool write_line(Journal *journal, Span line, Place *place, GError **error) {
    if (!fd_write_all(journal->fd, line.data, line.size)) {
        fail_errno(error, ERROR_UNAVAILABLE, "cannot write %s", journal->path);
        /* If this fails too, the next journal_open cuts the line. */
        (void)!ftruncate(journal->fd, journal->size);
        return false;
    }
    if (place)
        *place = (Place){journal->size, line.size};
    journal->size += (int64_t)line.size;
    return true;
}

static int64_t end_of_last_line(const Journal *journal) {
    char chunk[4096];
    for (int64_t end = journal->size; end > 0;) {
        int64_t start = MAX(end - (int64_t)sizeof chunk, 0);
        ssize_t count = pread(journal->fd, chunk, (size_t)(end - start), start);
        if (count < 0)
            return journal->size;
        const char *found = memrchr(chunk, '\n', (size_t)count);
        if (found)
            return start + (found - chunk) + 1;
        end = start;
    }
    return 0;
}

static bool mend_last_line(Journal *journal, GError **error) {
    int64_t end = end_of_last_line(journal);
    if (end == journal->size)
        return true;
    json_auto_t *whole = journal_read(journal, (Place){end, (size_t)(journal->size - end)}, NULL);
    if (whole)
        return write_line(journal, (Span){"\n", 1}, NULL, error);
    journal->size = end;
    return ftruncate(journal->fd, end) == 0 ||
           fail_errno(error, ERROR_UNAVAILABLE, "cannot write %s", journal->path);
}

Journal *journal_open(const char *path, GError **error) {
    int fd = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    g_autoptr(Journal) journal = journal_new(path, fd, error);
    return journal && mend_last_line(journal, error) ? g_steal_pointer(&journal) : NULL;
}

Journal *journal_open_to_read(const char *path, GError **error) {
    return journal_new(path, open(path, O_RDONLY | O_CLOEXEC), error);
}

Journal *journal_scratch(GError **error) {
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "assay-XXXXXX", NULL);
    int fd = g_mkstemp_full(path, O_RDWR | O_APPEND | O_CLOEXEC, 0600);
    if (fd >= 0)
        unlink(path);
    return journal_new(path, fd, error);
}

void journal_close(Journal *journal) {
    if (!journal)
        return;
    close(journal->fd);
    g_free(journal->path);
    g_string_free(journal->buffer, true);
    g_free(journal);
}

static int add_to_buffer(const char *text, size_t size, void *buffer) {
    g_string_append_len(buffer, text, (gssize)size);
    return 0;
}

bool journal_append(Journal *journal, const json_t *record, Place *place, GError **error) {
    GString *line = g_string_truncate(journal->buffer, 0);
    if (json_dump_callback(record, add_to_buffer, line, RESULT_JSON_FLAGS) != 0)
        return fail(error, ERROR_UNAVAILABLE, "cannot encode a line of %s", journal->path);
    g_string_append_c(line, '\n');
    return write_line(journal, (Span){line->str, line->len}, place, error);
}

const char *journal_last_line(const Journal *journal) {
    return journal->buffer->str;
}

bool journal_copy(Journal *to, const Journal *from, Place *place, GError **error) {
    g_autofree char *line = read_line(from, *place, error);
    return line && write_line(to, (Span){line, place->size}, place, error);
}

bool journal_sync(Journal *journal, GError **error) {
    if (journal->synced_size != journal->size && fdatasync(journal->fd) != 0 && errno != EINVAL)
        return fail_errno(error, ERROR_UNAVAILABLE, "cannot write %s", journal->path);
    journal->synced_size = journal->size;
    return true;
}

json_t *journal_read(const Journal *journal, Place place, GError **error) {
    g_autofree char *line = read_line(journal, place, error);
    json_t *record = line ? parse(line, place.size) : NULL;
    if (line && !record)
        fail(error, ERROR_UNAVAILABLE, "%s was changed while in use", journal->path);
    return record;
}

bool journal_scan(const Journal *journal, JournalVisitor visit, void *data, GError **error) {
    FILE *stream = fdopen(fcntl(journal->fd, F_DUPFD_CLOEXEC, 0), "r");
    if (!stream)
        return fail_errno(error, ERROR_UNAVAILABLE, "cannot read %s", journal->path);
    g_autofree char *text = NULL;
    size_t room = 0;
    JournalLine line = {0};
    bool ok = fseek(stream, 0, SEEK_SET) == 0;
    for (ssize_t size; ok && (size = getline(&text, &room, stream)) > 0;) {
        json_auto_t *record = parse(text, (size_t)size);
        int64_t offset = line.place.offset + (int64_t)line.place.size;
        line = (JournalLine){record, {offset, (size_t)size}, line.number + 1};
        if (record || (text[size - 1] == '\n' && text[strspn(text, " \t\r")] != '\n'))
            ok = visit(&line, data, error);
    }
    if (ferror(stream) || (!ok && line.number == 0))
        ok = fail_errno(error, ERROR_INPUT, "cannot read %s", journal->path);
    (void)fclose(stream);
    return ok;
}
