/* Jobs and outcomes as message bodies. One table for each struct serves both directions. */
#include "runner/message.h"

#include "base/bytes.h"
#include "base/error.h"
#include "base/list.h"

typedef enum {
    TEXT,
    NAME, /* text that must be there */
    STRINGS,
    FLAG,
    INT,
    COUNT,
    LIMIT, /* a count that must be positive */
    REAL,
    BLOB,
    FILES,
    VERDICT,
    TEST_KIND,
    CHECKER_KIND,
    CHILDREN,
} Type;

typedef struct Field {
    const char *name;
    Type type;
    size_t offset;
    const struct Field *children;
    void *(*add_child)(void *parent);
} Field;

enum {
    LEAST_SHARED_BYTES = 4096 /* what several runs have in common is sent once, from this size */
};

static const json_int_t most_limit = INT64_C(1) << 40;

static void *add_job_run(void *job) {
    return job_add_run(job, NULL);
}

static void *add_run_outcome(void *outcome) {
    return outcome_add_run(outcome);
}

static void *add_test_outcome(void *run) {
    return run_outcome_add_test(run, NULL, VERDICT_RUNNER_UNAVAILABLE, NULL);
}

#define FIELD(Struct, member, type, ...) \
    { #member, type, offsetof(Struct, member), __VA_ARGS__ }

static const Field job_run_fields[] = {
    FIELD(JobRun, name, NAME, NULL),
    FIELD(JobRun, hidden, FLAG, NULL),
    FIELD(JobRun, limits.cpu_ms, LIMIT, NULL),
    FIELD(JobRun, limits.wall_ms, LIMIT, NULL),
    FIELD(JobRun, limits.memory_kb, LIMIT, NULL),
    FIELD(JobRun, limits.output_kb, LIMIT, NULL),
    FIELD(JobRun, limits.disk_kb, LIMIT, NULL),
    FIELD(JobRun, limits.tasks, LIMIT, NULL),
    FIELD(JobRun, limits.file_kb, COUNT, NULL),
    FIELD(JobRun, limits.stack_kb, COUNT, NULL),
    FIELD(JobRun, merges_streams, FLAG, NULL),
    FIELD(JobRun, arguments, STRINGS, NULL),
    FIELD(JobRun, input, BLOB, NULL),
    FIELD(JobRun, expected, BLOB, NULL),
    FIELD(JobRun, checker_arguments, STRINGS, NULL),
    FIELD(JobRun, files, FILES, NULL),
    FIELD(JobRun, script, BLOB, NULL),
    {0},
};

static const Field job_fields[] = {
    FIELD(Job, language, NAME, NULL),
    FIELD(Job, kind, TEST_KIND, NULL),
    FIELD(Job, files, FILES, NULL),
    FIELD(Job, compiler_options, STRINGS, NULL),
    FIELD(Job, compiles_entry_alone, FLAG, NULL),
    FIELD(Job, exports, STRINGS, NULL),
    FIELD(Job, runs, CHILDREN, job_run_fields, add_job_run),
    FIELD(Job, checker.kind, CHECKER_KIND, NULL),
    FIELD(Job, checker.ignore_case, FLAG, NULL),
    FIELD(Job, checker.exact_space, FLAG, NULL),
    FIELD(Job, checker.absolute_tolerance, REAL, NULL),
    FIELD(Job, checker.relative_tolerance, REAL, NULL),
    FIELD(Job, checker.language, TEXT, NULL),
    FIELD(Job, checker.files, FILES, NULL),
    FIELD(Job, checker.arguments, STRINGS, NULL),
    FIELD(Job, return_files, STRINGS, NULL),
    FIELD(Job, stop_at_failure, FLAG, NULL),
    {0},
};

static const Field test_outcome_fields[] = {
    FIELD(TestOutcome, name, NAME, NULL),
    FIELD(TestOutcome, verdict, VERDICT, NULL),
    FIELD(TestOutcome, message, TEXT, NULL),
    {0},
};

static const Field run_outcome_fields[] = {
    FIELD(RunOutcome, verdict, VERDICT, NULL),
    FIELD(RunOutcome, message, TEXT, NULL),
    FIELD(RunOutcome, tampered, FLAG, NULL),
    FIELD(RunOutcome, tests, CHILDREN, test_outcome_fields, add_test_outcome),
    FIELD(RunOutcome, exit_code, INT, NULL),
    FIELD(RunOutcome, signal, INT, NULL),
    FIELD(RunOutcome, cpu_us, COUNT, NULL),
    FIELD(RunOutcome, wall_us, COUNT, NULL),
    FIELD(RunOutcome, memory_kb, COUNT, NULL),
    FIELD(RunOutcome, out, BLOB, NULL),
    FIELD(RunOutcome, err, BLOB, NULL),
    FIELD(RunOutcome, files, FILES, NULL),
    {0},
};

static const Field outcome_fields[] = {
    FIELD(Outcome, verdict, VERDICT, NULL),
    FIELD(Outcome, message, TEXT, NULL),
    FIELD(Outcome, compile_output, TEXT, NULL),
    FIELD(Outcome, build_us, COUNT, NULL),
    FIELD(Outcome, runs, CHILDREN, run_outcome_fields, add_run_outcome),
    FIELD(Outcome, toolchain, TEXT, NULL),
    FIELD(Outcome, toolchain_id, TEXT, NULL),
    FIELD(Outcome, isolation, TEXT, NULL),
    FIELD(Outcome, accounting, TEXT, NULL),
    {0},
};

static json_t *encode_text(const char *text) {
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string_nocheck(valid) : NULL;
}

static json_t *encode_strings(char *const *strings) {
    json_t *array = strings ? json_array() : NULL;
    for (; strings && *strings; strings++)
        json_array_append_new(array, encode_text(*strings));
    return array;
}

static json_t *encode_blob(GBytes *bytes, GPtrArray *blobs) {
    if (!bytes)
        return NULL;
    unsigned known;
    if (g_bytes_get_size(bytes) >= LEAST_SHARED_BYTES && g_ptr_array_find(blobs, bytes, &known))
        return json_integer(known);
    g_ptr_array_add(blobs, g_bytes_ref(bytes));
    return json_integer(blobs->len - 1);
}

static json_t *encode_files(const GPtrArray *files, GPtrArray *blobs) {
    json_t *array = files && files->len ? json_array() : NULL;
    FOR_EACH (File, file, files)
        json_array_append_new(array, json_pack("{so so sb}", "name", encode_text(file->name),
                                               "content", encode_blob(file->content, blobs),
                                               "executable", file->executable));
    return array;
}

static json_t *encode(const Field *fields, const void *object, json_t *json, GPtrArray *blobs);

/* NULL leaves the field out. */
static json_t *encode_field(const Field *field, const void *at, GPtrArray *blobs) {
    switch (field->type) {
    case TEXT:
    case NAME:
        return encode_text(*(char *const *)at);
    case STRINGS:
        return encode_strings(*(const GStrv *)at);
    case FLAG:
        return *(const bool *)at ? json_true() : NULL;
    case INT:
        return json_integer(*(const int *)at);
    case COUNT:
    case LIMIT:
        return json_integer(*(const int64_t *)at);
    case REAL:
        return *(const double *)at != 0 ? json_real(*(const double *)at) : NULL;
    case BLOB:
        return encode_blob(*(GBytes *const *)at, blobs);
    case FILES:
        return encode_files(*(GPtrArray *const *)at, blobs);
    case VERDICT:
        return json_string(verdict_name(*(const Verdict *)at));
    case TEST_KIND:
        return json_string(test_kind_name(*(const TestKind *)at));
    case CHECKER_KIND:
        return json_string(checker_kind_name(*(const CheckerKind *)at));
    case CHILDREN:
        break;
    }
    json_t *array = json_array();
    FOR_EACH (void, child, *(GPtrArray *const *)at)
        json_array_append_new(array, encode(field->children, child, json_object(), blobs));
    return array;
}

static json_t *encode(const Field *fields, const void *object, json_t *json, GPtrArray *blobs) {
    for (const Field *field = fields; field->name; field++) {
        json_t *value = encode_field(field, (const char *)object + field->offset, blobs);
        if (value)
            json_object_set_new_nocheck(json, field->name, value);
    }
    return json;
}

static bool decode_strings(const json_t *array, GStrv *strings) {
    if (!array)
        return true;
    *strings = g_new0(char *, json_array_size(array) + 1);
    for (size_t i = 0; i < json_array_size(array); i++)
        if (!((*strings)[i] = g_strdup(json_string_value(json_array_get(array, i)))))
            return false;
    return json_is_array(array);
}

static GBytes *find_blob(const json_t *index, const GPtrArray *blobs) {
    json_int_t number = json_is_integer(index) ? json_integer_value(index) : -1;
    return number >= 0 && number < blobs->len ? blobs->pdata[number] : NULL;
}

static bool decode_files(const json_t *array, GPtrArray **files, const GPtrArray *blobs) {
    if (!*files)
        *files = files_new();
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *file = json_array_get(array, i);
        const char *name = json_string_value(json_object_get(file, "name"));
        GBytes *content = find_blob(json_object_get(file, "content"), blobs);
        if (!name || !file_name_is_safe(name) || !content)
            return false;
        files_add(*files, name, content)->executable =
            json_is_true(json_object_get(file, "executable"));
    }
    return !array || json_is_array(array);
}

static bool decode_field(Type type, const json_t *value, void *at, const GPtrArray *blobs) {
    const char *text = json_string_value(value);
    json_int_t number = json_integer_value(value);
    switch (type) {
    case TEXT:
    case NAME:
        return (*(char **)at = g_strdup(text)) || (!value && type == TEXT);
    case STRINGS:
        return decode_strings(value, at);
    case FLAG:
        return (*(bool *)at = json_is_true(value)) || !value || json_is_false(value);
    case INT:
        return (*(int *)at = (int)number) == number;
    case COUNT:
    case LIMIT:
        return (*(int64_t *)at = number) >= (type == LIMIT) && number <= most_limit;
    case REAL:
        return (*(double *)at = json_number_value(value)) >= 0;
    case BLOB:
        return (*(GBytes **)at = bytes_ref(find_blob(value, blobs))) || !value;
    case FILES:
        return decode_files(value, at, blobs);
    case VERDICT:
        return verdict_parse(text, at);
    case TEST_KIND:
        return test_kind_parse(text, at);
    case CHECKER_KIND:
        return checker_kind_parse(text, at);
    case CHILDREN:
        break;
    }
    return json_is_array(value);
}

static bool decode(const Field *fields, const json_t *json, void *object, const GPtrArray *blobs,
                   GError **error) {
    for (const Field *field = fields; field->name; field++) {
        const json_t *value = json_object_get(json, field->name);
        if (!decode_field(field->type, value, (char *)object + field->offset, blobs))
            return fail(error, ERROR_INPUT, "a message's \"%s\" is missing or invalid",
                        field->name);
        for (size_t i = 0; field->children && i < json_array_size(value); i++)
            if (!decode(field->children, json_array_get(value, i), field->add_child(object), blobs,
                        error))
                return false;
    }
    return true;
}

Message *message_of_job(uint64_t id, const Job *job) {
    Message *message = message_new(MESSAGE_JOB, id);
    encode(job_fields, job, message->body, message->blobs);
    return message;
}

Job *message_to_job(const Message *message, GError **error) {
    g_autoptr(Job) job = job_new(NULL, TEST_CASES);
    return decode(job_fields, message->body, job, message->blobs, error) ? g_steal_pointer(&job)
                                                                         : NULL;
}

Message *message_of_outcome(uint64_t id, const Outcome *outcome) {
    Message *message = message_new(MESSAGE_OUTCOME, id);
    encode(outcome_fields, outcome, message->body, message->blobs);
    return message;
}

Outcome *message_to_outcome(const Message *message, GError **error) {
    g_autoptr(Outcome) outcome = outcome_new();
    bool ok = decode(outcome_fields, message->body, outcome, message->blobs, error);
    return ok ? g_steal_pointer(&outcome) : NULL;
}
