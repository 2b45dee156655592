#include "runner/testimony.h"

#include <sodium.h>
#include <string.h>

enum {
    TAG_LENGTH = 32,
    MOST_TESTS = 100000,
    MOST_MESSAGE_BYTES = 8192
};

static void planned_free(void *data) {
    Planned *test = data;
    g_free(test->name);
    g_free(test->message);
    g_free(test);
}

void testimony_clear(Testimony *testimony) {
    g_clear_pointer(&testimony->message, g_free);
    g_clear_pointer(&testimony->by_name, g_hash_table_unref);
    g_clear_pointer(&testimony->tests, g_ptr_array_unref);
}

static char *unescape(const char *part) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *at = part; *at && text->len < MOST_MESSAGE_BYTES; at++) {
        char letter = *at;
        if (letter == '\\' && at[1])
            letter = *++at == 'n' ? '\n' : *at == 't' ? '\t' : *at;
        g_string_append_c(text, letter);
    }
    return g_utf8_make_valid(text->str, -1);
}

/* Ends with two NULLs, so that a missing name or message reads as NULL. */
static GPtrArray *split(Span body) {
    g_autofree char *text = g_utf8_make_valid(body.data, (gssize)body.size);
    g_auto(GStrv) raw = g_strsplit(text, "\t", -1);
    GPtrArray *parts = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(parts, g_strdup(*raw ? *raw : ""));
    for (char **part = *raw ? raw + 1 : raw; *part; part++)
        g_ptr_array_add(parts, unescape(*part));
    g_ptr_array_add(parts, NULL);
    g_ptr_array_add(parts, NULL);
    return parts;
}

static void conclude(Testimony *testimony, Verdict verdict, const char *message, bool tampered) {
    if (testimony->tampered || (testimony->verdict != VERDICT_ACCEPTED && !tampered))
        return;
    g_free(testimony->message);
    testimony->message = g_strconcat(tampered ? "tampering: " : "", message, NULL);
    testimony->verdict = verdict;
    testimony->tampered = tampered;
}

static void reject_record(Testimony *testimony) {
    conclude(testimony, VERDICT_RUNTIME_ERROR, "a test record was forged or garbled", true);
}

typedef struct {
    const char *word;
    Verdict verdict;
    bool tampered;
} Word;

static const Word *find_word(const Word *words, const char *word) {
    for (; words->word; words++)
        if (g_str_equal(words->word, word))
            return words;
    return NULL;
}

static const Word test_words[] = {{"pass", VERDICT_ACCEPTED},
                                  {"fail", VERDICT_WRONG_ANSWER},
                                  {"error", VERDICT_RUNTIME_ERROR},
                                  {0}};
static const Word run_words[] = {{"broken", VERDICT_RUNTIME_ERROR},
                                 {"syntax", VERDICT_COMPILE_ERROR},

                                 {"tamper", VERDICT_WRONG_ANSWER, true},
                                 {0}};

static void plan(Testimony *testimony, const char *name) {
    if (g_hash_table_contains(testimony->by_name, name))
        return;
    if (testimony->tests->len == MOST_TESTS) {
        conclude(testimony, VERDICT_RUNTIME_ERROR, "there are more than 100,000 tests", false);
        return;
    }
    Planned *test = g_new0(Planned, 1);
    test->name = g_strdup(name);
    g_ptr_array_add(testimony->tests, test);
    g_hash_table_insert(testimony->by_name, test->name, test);
}

/* A test keeps its first failure. */
static void report(Planned *test, Verdict verdict, const char *message) {
    if (test->reported && test->verdict != VERDICT_ACCEPTED)
        return;
    test->reported = true;
    test->verdict = verdict;
    test->message = verdict == VERDICT_ACCEPTED ? NULL : g_strdup(message);
}

static void apply_unit_record(Testimony *testimony, char **parts) {
    const Word *of_test = find_word(test_words, parts[0]), *of_run = find_word(run_words, parts[0]);
    Planned *test = parts[1] ? g_hash_table_lookup(testimony->by_name, parts[1]) : NULL;
    if (g_str_equal(parts[0], "plan")) {
        for (char **name = parts + 1; *name; name++)
            plan(testimony, *name);
    } else if (g_str_equal(parts[0], "done")) {
        testimony->finished = true;
    } else if (of_run) {
        conclude(testimony, of_run->verdict, parts[1], of_run->tampered);
    } else if (test && of_test) {
        report(test, of_test->verdict, parts[2]);
    } else if (test && g_str_equal(parts[0], "drop")) {
        test->dropped = true;
    } else {
        conclude(testimony, VERDICT_RUNTIME_ERROR, "a test was reported that was not planned",
                 false);
    }
}

static bool has_tag(Span line, const char *tag) {
    return line.size > TAG_LENGTH && line.data[TAG_LENGTH] == '\t' &&
           sodium_memcmp(line.data, tag, TAG_LENGTH) == 0;
}

static Span body_of(Span line) {
    size_t head = MIN(line.size, TAG_LENGTH + 1);
    return (Span){line.data + head, line.size - head};
}

static void read_unit_record(Testimony *testimony, Span line, unsigned number, Secrets secrets) {
    Span body = body_of(line);
    g_autofree char *head = g_strdup_printf("%s%u\t", secrets.key, number);
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(hash, (const guchar *)head, -1);
    g_checksum_update(hash, (const guchar *)body.data, (gssize)body.size);
    g_checksum_update(hash, (const guchar *)secrets.key, -1);
    if (testimony->finished || !has_tag(line, g_checksum_get_string(hash))) {
        reject_record(testimony);
        return;
    }
    g_autoptr(GPtrArray) parts = split(body);
    apply_unit_record(testimony, (char **)parts->pdata);
}

static void read_script_record(Testimony *testimony, Span line, unsigned number, Secrets secrets) {
    g_autoptr(GPtrArray) parts = split(body_of(line));
    const Word *word = find_word(test_words, parts->pdata[0]);
    word = word ? word : find_word(run_words, parts->pdata[0]);
    /* A failure shows the key, so the key must not vouch for "none of the solution has run". */
    bool needs_proof =
        word && (word->verdict == VERDICT_ACCEPTED || word->verdict == VERDICT_COMPILE_ERROR);
    if (number > 0 || !word || !has_tag(line, needs_proof ? secrets.proof : secrets.key)) {
        reject_record(testimony);
        return;
    }
    testimony->finished = true;
    if (word->verdict != VERDICT_ACCEPTED)
        conclude(testimony, word->verdict, parts->pdata[1], word->tampered);
}

static void read_case_record(Testimony *testimony, Span line, unsigned number,
                             G_GNUC_UNUSED Secrets secrets) {
    g_autoptr(GPtrArray) parts = split(line);
    if (number == 0 && g_str_equal(parts->pdata[0], "syntax"))
        conclude(testimony, VERDICT_COMPILE_ERROR, parts->pdata[1], false);
}

static void (*const readers[TEST_KIND_COUNT])(Testimony *, Span, unsigned, Secrets) = {
    [TEST_CASES] = read_case_record,
    [TEST_UNIT] = read_unit_record,
    [TEST_SCRIPT] = read_script_record,
};

/* A last line without its end was cut short by the box's death, and is no record. */
static bool next_line(Span *rest, Span *line) {
    const char *end = rest->size ? memchr(rest->data, '\n', rest->size) : NULL;
    if (!end)
        return false;
    *line = (Span){rest->data, (size_t)(end - rest->data)};
    *rest = (Span){end + 1, rest->size - line->size - 1};
    return true;
}

/* What follows `word` and a tab; nothing if the line starts otherwise. */
static Span after_word(Span line, const char *word) {
    size_t length = strlen(word);
    bool matches =
        line.size > length && memcmp(line.data, word, length) == 0 && line.data[length] == '\t';
    return matches ? (Span){line.data + length + 1, line.size - length - 1} : (Span){"", 0};
}

void testimony_read(Testimony *testimony, Span records, TestKind kind, Secrets secrets) {
    *testimony = (Testimony){.tests = g_ptr_array_new_with_free_func(planned_free),
                             .by_name = g_hash_table_new(g_str_hash, g_str_equal)};
    Span line = {"", 0};
    bool has_line = next_line(&records, &line);
    if (after_word(line, "invalid").size) {
        g_autoptr(GPtrArray) parts = split(line);
        conclude(testimony, VERDICT_RUNNER_UNAVAILABLE, parts->pdata[1], false);
    }
    testimony->memo = after_word(line, "memo");
    if (testimony->memo.size)
        has_line = next_line(&records, &line);
    testimony->begun =
        has_line && line.size == strlen("begin") && memcmp(line.data, "begin", line.size) == 0;
    for (unsigned number = 0;
         testimony->begun && !testimony->tampered && next_line(&records, &line); number++)
        readers[kind](testimony, line, number, secrets);
}

bool testimony_seems_done(const GByteArray *records) {
    static const char body[] = "\tdone\n";
    size_t size = strlen(body), line = TAG_LENGTH + size;
    const guint8 *end = records->len > line ? records->data + records->len : NULL;
    return end && memcmp(end - size, body, size) == 0 && *(end - line - 1) == '\n';
}
