#include "app/assessments/task_view.h"

#include "base/bytes.h"
#include "base/json.h"
#include "base/list.h"
#include "challenge/contract.h"
#include "grading/grading.h"

enum {
    SHOWN_BYTES = 64 * 1024,
};

bool list_has_text(const json_t *list, const char *text) {
    JSON_EACH (item, list)
        if (g_strcmp0(json_string_value(item), text) == 0)
            return true;
    return false;
}

json_t *task_languages(const Challenge *challenge) {
    json_t *names = json_array();
    FOR_EACH (Variant, variant, challenge->variants)
        json_array_append_new(names, json_string(variant->language->name));
    return names;
}

static json_t *shown(GBytes *bytes) {
    g_autofree char *text = bytes_excerpt(bytes, SHOWN_BYTES);
    return json_string(text);
}

static json_t *visible_files(const Variant *variant) {
    json_t *files = json_array();
    FOR_EACH (Test, test, variant->tests) {
        if (!test_is_visible(test))
            continue;
        if (test->script)
            json_array_append_new(
                files, json_pack("{ss so}", "name", "script", "content", shown(test->script)));
        FOR_EACH (File, file, test->files)
            json_array_append_new(
                files, json_pack("{ss so}", "name", file->name, "content", shown(file->content)));
    }
    return files;
}

static json_t *describe_language(const Challenge *challenge, const Variant *variant) {
    g_autoptr(GBytes) starter = contract_starter_of(challenge, variant);
    return json_pack("{ss ss ss so so}", "language", variant->language->name, "title",
                     variant->language->title, "entry_name",
                     contract_entry_name(challenge, variant), "starter_code", shown(starter),
                     "visible_tests", visible_files(variant));
}

void task_add_limits(json_t *object, const Challenge *challenge, const Variant *variant) {
    const GPtrArray *tests = challenge_tests(challenge, variant);
    Limits limits = grading_limits(variant, tests->pdata[0]);
    json_object_set_new(object, "time_limit_ms", json_integer(limits.cpu_ms));
    json_object_set_new(object, "memory_limit_kb", json_integer(limits.memory_kb));
}

json_t *task_view(const Challenge *challenge, const json_t *names) {
    json_t *offered = json_array(), *cases = json_array();
    FOR_EACH (Variant, variant, challenge->variants)
        if (!names || list_has_text(names, variant->language->name))
            json_array_append_new(offered, describe_language(challenge, variant));
    FOR_EACH (Test, test, challenge->cases)
        if (test_is_visible(test))
            json_array_append_new(cases, json_pack("{ss so so sf}", "name", test->name, "input",
                                                   shown(test->input), "expected_output",
                                                   shown(test->expected), "weight", test->weight));
    json_t *task =
        json_pack("{ss ss ss ss so so}", "title", challenge->title, "statement",
                  challenge->statement, "kind", test_kind_name(challenge->kind), "contract",
                  contract_name(challenge->contract), "languages", offered, "visible_cases", cases);
    task_add_limits(task, challenge, challenge->variants->pdata[0]);
    return task;
}
