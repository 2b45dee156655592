/* Each part is written in the plain form that people write, if that says it exactly. */
#include "challenge/native_record.h"

#include <string.h>

#include "base/json.h"
#include "base/list.h"
#include "challenge/contract.h"
#include "challenge/formats/format.h"
#include "challenge/solution.h"

const char *const visibility_names[] = {"visible", "hidden", "withheld", "example", NULL};
const char *const answer_role_names[] = {"reference", "starter", "wrong", NULL};

Challenge *challenge_from_record(const json_t *record, const char *name, GError **error) {
    g_autoptr(Challenge) challenge =
        native_format.import(&(Fields){name, .object = (json_t *)record, .error = error}, NULL);
    if (*error)
        return NULL;
    challenge_finish(challenge);
    return g_steal_pointer(&challenge);
}

GStrv record_usual_exports(const Challenge *challenge, const Variant *variant) {
    return variant->entry_point || challenge->kind != TEST_SCRIPT
               ? g_strdupv((char *[]){variant->entry_point, NULL})
               : names_defined_by_answers(challenge, variant->language);
}

static bool is_text(GBytes *bytes) {
    return g_utf8_validate_len(bytes_span(bytes).data, bytes_span(bytes).size, NULL);
}

static json_t *write_bytes(GBytes *bytes, bool executable) {
    Span content = bytes_span(bytes);
    if (is_text(bytes) && !executable)
        return json_stringn(content.data, content.size);
    g_autofree char *encoded = g_base64_encode((const guchar *)content.data, content.size);
    return json_pack("{ss so*}", "base64", encoded, "executable", executable ? json_true() : NULL);
}

/* These two give NULL for nothing, which leaves the key out. */
static json_t *write_files(const GPtrArray *files) {
    json_t *map = files && files->len ? json_object() : NULL;
    FOR_EACH (File, file, files)
        json_object_set_new(map, file->name, write_bytes(file->content, file->executable));
    return map;
}

static json_t *write_strings(char *const *strings) {
    json_t *list = strings && *strings ? json_array() : NULL;
    for (; list && *strings; strings++)
        json_array_append_new(list, json_string(*strings));
    return list;
}

static json_t *write_number(double number) {
    return number == (double)(json_int_t)number ? json_integer((json_int_t)number)
                                                : json_real(number);
}

static json_t *write_limits(const Limits *limits, Limits usual) {
    json_auto_t *map = json_object();
    if (limits->cpu_ms != usual.cpu_ms) {
        json_object_set_new(map, "time", write_number((double)limits->cpu_ms / 1000));
        limits_set_cpu(&usual, limits->cpu_ms);
    }
    const struct {
        const char *key;
        int64_t own, usual, unit;
    } others[] = {
        {"wall", limits->wall_ms, usual.wall_ms, 1000},
        {"memory", limits->memory_kb, usual.memory_kb, 1024},
        {"output", limits->output_kb, usual.output_kb, 1024},
        {"disk", limits->disk_kb, usual.disk_kb, 1024},
        {"tasks", limits->tasks, usual.tasks, 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        if (others[i].own != others[i].usual)
            json_object_set_new(map, others[i].key,
                                write_number((double)others[i].own / (double)others[i].unit));
    return json_object_size(map) ? json_incref(map) : NULL;
}

static void append(json_t *owner, const char *key, json_t *item) {
    if (!json_object_get(owner, key))
        json_object_set_new(owner, key, json_array());
    json_array_append_new(json_object_get(owner, key), item);
}

typedef struct {
    const Challenge *challenge;
    Limits limits; /* those at the record's top */
    bool whole;
    json_t *record;
} Writer;

static json_t *write_test(const Writer *writer, const Test *test) {
    return json_pack("{ss so* so* so*}", "name", test->name, "weight",
                     test->weight == 1 ? NULL : write_number(test->weight), "limits",
                     write_limits(&test->limits, writer->limits), "files",
                     write_files(test->files));
}

static void write_case(const Writer *writer, const Test *test) {
    json_t *item = write_test(writer, test);
    json_object_update_new(
        item,
        json_pack("{so so sb ss* so* so*}", "input", write_bytes(test->input, false), "output",
                  write_bytes(test->expected, false), "hidden", !test_is_visible(test), "group",
                  test->group, "arguments", write_strings(test->arguments), "checker_arguments",
                  write_strings(test->checker_arguments)));
    append(writer->record, "cases", item);
}

static void write_test_set(const Writer *writer, json_t *language, const Test *test) {
    json_auto_t *set = write_test(writer, test);
    json_object_set_new(set, "script", test->script ? write_bytes(test->script, false) : NULL);
    json_t *content = json_at(set, test->script ? "script" : "files");
    if (json_object_size(set) == 2 && test->visibility <= VISIBILITY_HIDDEN &&
        g_str_equal(test->name, visibility_names[test->visibility])) {
        json_object_set(language, test_is_visible(test) ? "tests" : "hidden_tests", content);
        return;
    }
    json_set_text(set, "visibility", visibility_names[test->visibility]);
    append(language, "test_sets", json_incref(set));
}

static json_t *write_assembly(const Assembly *assembly) {
    json_auto_t *map = json_pack("{ss* ss* ss* so*}", "preamble", assembly->preamble, "opening",
                                 assembly->opening, "closing", assembly->closing, "stop_at_margin",
                                 assembly->stop_at_margin ? json_true() : NULL);
    FOR_EACH (StockImport, import, assembly->imports)
        append(map, "imports",
               json_pack("{ss ss*}", "statement", import->statement, "mention", import->mention));
    return json_object_size(map) ? json_incref(map) : NULL;
}

/* The text of a solution that is one file, and that reading would not assemble; or NULL. */
static json_t *plain_source(const Variant *variant, const GPtrArray *files) {
    const File *only = files->len == 1 ? files->pdata[0] : NULL;
    bool plain = only && g_str_equal(only->name, variant->entry_name) && is_text(only->content) &&
                 !variant->prefix && !variant->assembly.preamble && variant->starter->len <= 1;
    return plain ? write_bytes(only->content, false) : NULL;
}

static json_t *write_variant(const Writer *writer, const Variant *variant) {
    json_t *language = json_pack(
        "{ss* ss* ss* so* so* so* so*}", "entry_name",
        g_str_equal(variant->entry_name, variant->language->entry_name) ? NULL
                                                                        : variant->entry_name,
        "prefix", variant->prefix, "entry_point", variant->entry_point, "stop_tokens",
        write_strings(variant->assembly.stop_tokens), "compiler_options",
        write_strings(variant->compiler_options), "time_limit",
        variant->cpu_ms ? write_number((double)variant->cpu_ms / 1000) : NULL, "assembly",
        write_assembly(&variant->assembly));
    /* "starter" makes an answer too, which a starter that a contract supplied is not. */
    bool as_answer =
        !writer->whole || challenge_answer(writer->challenge, variant->language, ANSWER_STARTER);
    json_t *starter = as_answer ? plain_source(variant, variant->starter) : NULL;
    json_object_set_new(language, starter ? "starter" : "starter_files",
                        starter ? starter : write_files(variant->starter));
    FOR_EACH (Test, test, variant->tests)
        if (writer->whole || test_is_visible(test))
            write_test_set(writer, language, test);
    if (!writer->whole)
        return language;
    json_object_set_new(language, "support", write_files(variant->support));
    g_auto(GStrv) usual = record_usual_exports(writer->challenge, variant);
    json_auto_t *implied = write_strings(usual), *exports = write_strings(variant->exports);
    if (implied != exports && !json_equal(implied, exports))
        json_object_set_new(language, "exports", exports ? json_incref(exports) : json_array());
    return language;
}

static void write_answer(const Writer *writer, const Answer *answer) {
    json_t *language =
        json_object_get(json_at(writer->record, "languages"), answer->language->name);
    const Variant *variant = challenge_variant(writer->challenge, answer->language);
    json_auto_t *source =
        language && !answer->verdicts ? plain_source(variant, answer->files) : NULL;
    const char *role = answer_role_names[answer->role];
    if (source && answer->role == ANSWER_WRONG) {
        append(language, role, json_incref(source));
    } else if (source && answer->role == ANSWER_REFERENCE && !json_at(language, role)) {
        json_object_set(language, role, source);
    } else if (!source || answer->role != ANSWER_STARTER ||
               !json_equal(json_at(language, role), source)) {
        json_t *item = json_pack("{ss ss ss so}", "name", answer->path, "role", role, "language",
                                 answer->language->name, "files", write_files(answer->files));
        for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
            if (answer->verdicts & 1U << verdict)
                append(item, "verdicts", json_string(verdict_name(verdict)));
        append(writer->record, "answers", item);
    }
}

static json_t *write_checker(const Checker *checker) {
    json_auto_t *map = json_pack("{ss so* so* so*}", "kind", checker_kind_name(checker->kind),
                                 "ignore_case", checker->ignore_case ? json_true() : NULL,
                                 "exact_space", checker->exact_space ? json_true() : NULL,
                                 "arguments", write_strings(checker->arguments));
    if (checker->kind == CHECKER_FLOAT)
        json_object_update_new(map, json_pack("{sf sf}", "absolute_tolerance",
                                              checker->absolute_tolerance, "relative_tolerance",
                                              checker->relative_tolerance));
    return json_incref(json_object_size(map) > 1 ? map : json_at(map, "kind"));
}

static void write_secrets(const Writer *writer) {
    const Challenge *challenge = writer->challenge;
    if (challenge->checker.kind == CHECKER_PROGRAM)
        json_object_set_new(writer->record, "checker_program",
                            json_pack("{ss so}", "language", challenge->checker.language, "files",
                                      write_files(challenge->checker.files)));
    json_t *weights = challenge->weights->len ? json_object() : NULL;
    FOR_EACH (TestWeight, rule, challenge->weights)
        json_object_set_new(weights, rule->pattern, write_number(rule->weight));
    json_object_set_new(writer->record, "weights", weights);
    FOR_EACH (Answer, answer, challenge->answers)
        write_answer(writer, answer);
}

static json_t *write_record(const Challenge *challenge, bool whole) {
    const Test *first = challenge_tests(challenge, challenge->variants->pdata[0])->pdata[0];
    bool cases = challenge->kind == TEST_CASES;
    json_t *record =
        json_pack("{ss ss ss ss so* so* so* ss* s{}}", "task_id", challenge->id, "title",
                  challenge->title, "kind", test_kind_name(challenge->kind), "statement",
                  challenge->statement, "tags", write_strings(challenge->tags), "limits",
                  write_limits(&first->limits, limits_default(challenge->kind)), "checker",
                  cases ? write_checker(&challenge->checker) : NULL, "contract",
                  cases ? contract_name(challenge->contract) : NULL, "languages");
    const Writer writer = {challenge, first->limits, whole, record};
    FOR_EACH (Variant, variant, challenge->variants)
        if (!variant->implied || variant->cpu_ms)
            json_object_set_new(json_at(record, "languages"), variant->language->name,
                                write_variant(&writer, variant));
    FOR_EACH (Test, test, challenge->cases)
        if (whole || test_is_visible(test))
            write_case(&writer, test);
    if (whole)
        write_secrets(&writer);
    return record;
}

json_t *challenge_to_record(const Challenge *challenge) {
    return write_record(challenge, true);
}

json_t *challenge_to_visible_record(const Challenge *challenge) {
    return write_record(challenge, false);
}
