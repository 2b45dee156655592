#include "challenge/records.h"

#include <archive.h>
#include <archive_entry.h>
#include <glib/gstdio.h>
#include <string.h>

static char *path;

static void save_gzipped(const char *text) {
    struct archive *archive = archive_write_new();
    struct archive_entry *entry = archive_entry_new();
    archive_write_add_filter_gzip(archive);
    archive_write_set_format_raw(archive);
    archive_write_open_filename(archive, path);
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_write_header(archive, entry);
    archive_write_data(archive, text, strlen(text));
    archive_entry_free(entry);
    archive_write_free(archive);
}

/* "LINE:RECORD " for each record of the file, and then the fault. */
static char *read_saved(void) {
    g_autoptr(GError) error = NULL;
    g_autoptr(RecordReader) reader = records_open(path, &error);
    GString *seen = g_string_new(NULL);
    for (json_t *record; reader && (record = records_next(reader, &error)); json_decref(record)) {
        g_autofree char *text = json_dumps(record, JSON_COMPACT);
        g_string_append_printf(seen, "%zu:%s ", records_line(reader), text);
    }
    g_string_append(seen, error ? error->message : "");
    g_string_replace(seen, path, "FILE", 0);
    return g_strchomp(g_string_free(seen, FALSE));
}

static char *read_text(const char *text) {
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
    return read_saved();
}

static void test_files_as_they_are_saved(void) {
    static const char *const table[][2] = {
        {"", ""},
        {"\n \r\n", ""},
        {"[]", ""},
        {"{\"a\":1}\n{\"a\":2}", "1:{\"a\":1} 2:{\"a\":2}"},
        {"\xEF\xBB\xBF{}\r\n\r\n\xEF\xBB\xBF{}\r\n", "1:{} 3:{}"},
        {"\n[\n {\"a\":\n1} ,\n{}\n]\n", "3:{\"a\":1} 5:{}"},
        {"{\n\"a\": 1\n}\n{\n}\n", "1:{\"a\":1} 4:{}"},
        {"{\"a\":[123456789012345678901,9223372036854775807,NaN,-Infinity,1e999,\"NaN\"]}",
         "1:{\"a\":[\"123456789012345678901\",9223372036854775807,\"NaN\",\"-Infinity\",\"1e999\","
         "\"NaN\"]}"},
        {"{\"a\":\"\\ud83d \\ud83d\\ude00 \\\\ud83d\\u0000\"}",
         "1:{\"a\":\"\xEF\xBF\xBD \xF0\x9F\x98\x80 \\\\ud83d\\u0000\"}"},
        {"{}\n{\"a\":1\n{}\n", "1:{} FILE:2: the record is cut short"},
        {"{}\n[1]\n", "1:{} FILE:2: expected a JSON object, which begins with {"},
        {"{\"a\":\"caf\xE9\"}", "FILE:1: the text is not UTF-8"},
        {"\xFF\xFE{", "FILE:1: the text is UTF-16; save it as UTF-8"},
        {"[{},\n{}", "1:{} 2:{} FILE:2: the array is cut short"},
        {"[{}\n{}]", "1:{} FILE:2: invalid JSON: ',' or ']' expected"},
        {"[{\"a\":1,\n\"a\":2}]", "FILE:2: invalid JSON: duplicate object key near '\"a\"'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
        g_autofree char *plain = read_text(table[i][0]);
        g_assert_cmpstr(plain, ==, table[i][1]);
        save_gzipped(table[i][0]);
        g_autofree char *unpacked = read_saved();
        g_assert_cmpstr(unpacked, ==, table[i][1]);
    }
}

/* Records of any length survive the edges of the blocks in which a file is read. */
static void test_long_records(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) text = g_string_new(NULL), expected = g_string_new(NULL);
    for (int line = 1; line <= 60; line++) {
        g_autofree char *value = g_strnfill((size_t)g_rand_int_range(random, 0, 150000), 'x');
        g_string_append_printf(text, "{\"a\":\"%s\",\"b\":NaN}\n", value);
        g_string_append_printf(expected, "%d:{\"a\":\"%s\",\"b\":\"NaN\"} ", line, value);
    }
    g_autofree char *seen = read_text(text->str);
    g_assert_true(g_str_equal(seen, g_strchomp(expected->str)));
}

static void test_a_cut_gzip_file_is_a_fault(void) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (int line = 0; line < 50000; line++)
        g_string_append_printf(text, "{\"a\":%d}\n", line);
    save_gzipped(text->str);
    g_assert_cmpint(truncate(path, 60000), ==, 0);
    g_autofree char *seen = read_saved();
    g_assert_nonnull(strstr(seen, "FILE"));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    g_test_add_func("/records/files as they are saved", test_files_as_they_are_saved);
    g_test_add_func("/records/long records", test_long_records);
    g_test_add_func("/records/a cut gzip file is a fault", test_a_cut_gzip_file_is_a_fault);
    int status = g_test_run();
    g_unlink(path);
    g_free(path);
    return status;
}
