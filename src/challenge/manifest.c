#include "challenge/manifest.h"

#include <math.h>

#include "base/list.h"
#include "challenge/contract.h"

enum {
    FORMAT_VERSION = 1,
    MOST_MIB = 1 << 20,
};

void manifest_read_kind(const Fields *manifest, TestKind *kind) {
    const char *name = field_text(manifest, "kind", NULL);
    if (name && !test_kind_parse(name, kind))
        fields_fail(manifest, "kind", "\"kind\" must be unit, cases or script, not \"%s\"", name);
}

static void read_mib(const Fields *limits, const char *key, double least, double most,
                     int64_t *kb) {
    *kb = llround(1024 * field_number(limits, key, (double)*kb / 1024, least, most));
}

void manifest_read_limits(const Fields *owner, Limits *limits) {
    Fields given = field_map(owner, "limits");
    fields_allow(&given, "time, wall, memory, output, disk, tasks");
    if (field_is_set(&given, "time"))
        limits_set_cpu(limits, llround(1000 * field_number(&given, "time", 1, 0.01, MOST_SECONDS)));
    limits->wall_ms = llround(1000 * field_number(&given, "wall", (double)limits->wall_ms / 1000,
                                                  0.01, 4 * MOST_SECONDS));
    read_mib(&given, "memory", 8, MOST_MIB, &limits->memory_kb);
    read_mib(&given, "output", 0.001, 256, &limits->output_kb);
    read_mib(&given, "disk", 1, MOST_MIB, &limits->disk_kb);
    limits->tasks = llround(field_number(&given, "tasks", (double)limits->tasks, 1, 4096));
}

static void read_checker(const Fields *manifest, Checker *checker) {
    bool named = json_is_string(json_object_get(manifest->object, "checker"));
    Fields options = named ? (Fields){.error = manifest->error} : field_map(manifest, "checker");
    fields_allow(&options, "kind, tolerance, absolute_tolerance, relative_tolerance, ignore_case, "
                           "exact_space, arguments");
    bool tolerant = field_is_set(&options, "tolerance") ||
                    field_is_set(&options, "absolute_tolerance") ||
                    field_is_set(&options, "relative_tolerance");
    checker->kind = tolerant ? CHECKER_FLOAT : checker->kind;
    const char *name = field_text(named ? manifest : &options, named ? "checker" : "kind", NULL);
    if (name && !checker_kind_parse(name, &checker->kind))
        fields_fail(manifest, "checker",
                    "the checker must be lines, tokens, float or program, not \"%s\"", name);
    if (tolerant && checker->kind != CHECKER_FLOAT)
        fields_fail(manifest, "checker", "only the float checker has a tolerance");
    double usual = checker->kind == CHECKER_FLOAT && !tolerant ? 1e-6 : 0;
    double both = field_number(&options, "tolerance", usual, 0, 1e9);
    checker->absolute_tolerance = field_number(&options, "absolute_tolerance", both, 0, 1e9);
    checker->relative_tolerance = field_number(&options, "relative_tolerance", both, 0, 1e9);
    checker->ignore_case = field_switch(&options, "ignore_case");
    checker->exact_space = field_switch(&options, "exact_space");
    checker->arguments = field_strings(&options, "arguments");
}

bool test_matches(const Test *test, const char *pattern) {
    const char *folder = test_is_visible(test) ? "visible/" : "hidden/";
    const char *name = test->name + (g_str_has_prefix(test->name, folder) ? strlen(folder) : 0);
    g_autofree char *path = g_strconcat(folder, name, NULL);
    return g_pattern_match_simple(pattern, name) || g_pattern_match_simple(pattern, path);
}

/* Every test once, whether the languages share it or not. */
static GPtrArray *all_tests(const Challenge *challenge) {
    GPtrArray *tests = g_ptr_array_new();
    g_ptr_array_extend(tests, challenge->cases, NULL, NULL);
    FOR_EACH (Variant, variant, challenge->variants)
        g_ptr_array_extend(tests, variant->tests, NULL, NULL);
    return tests;
}

/* Unit tests get their names only when they run, so their patterns stay in the challenge. */
static void read_weights(const Fields *manifest, Challenge *challenge, const GPtrArray *tests) {
    Fields weights = field_map(manifest, "weights");
    g_autoptr(GHashTable) weighed = g_hash_table_new(NULL, NULL);
    const char *pattern;
    json_t *value;
    json_object_foreach (weights.object, pattern, value) {
        double weight = field_number(&weights, pattern, 1, 0, MOST_WEIGHT);
        if (challenge->kind == TEST_UNIT) {
            challenge_add_weight(challenge, pattern, weight);
            continue;
        }
        bool used = false;
        FOR_EACH (Test, test, tests) {
            bool matches = test_matches(test, pattern);
            used = used || matches;
            if (matches && g_hash_table_add(weighed, test))
                test->weight = weight;
        }
        if (!used)
            fields_fail(&weights, pattern, "\"%s\" matches no test", pattern);
    }
}

static void read_contract(const Fields *manifest, Challenge *challenge) {
    const char *name = field_text(manifest, "contract", NULL);
    if (name && challenge->kind != TEST_CASES)
        fields_fail(manifest, "contract", "only a challenge with cases has a contract");
    else if (name && !contract_parse(name, &challenge->contract))
        fields_fail(manifest, "contract", "\"contract\" must be program or solve, not \"%s\"",
                    name);
}

void manifest_apply(const Fields *manifest, Challenge *challenge) {
    if (field_number(manifest, "format", FORMAT_VERSION, 1, 1e9) != FORMAT_VERSION)
        fields_fail(manifest, "format", "this assay reads format %d only", FORMAT_VERSION);
    challenge->title = g_strdup(field_text(manifest, "title", NULL));
    challenge->tags = field_strings(manifest, "tags");
    if (challenge->kind == TEST_CASES)
        read_checker(manifest, &challenge->checker);
    else if (field_is_set(manifest, "checker"))
        fields_fail(manifest, "checker", "only a challenge with cases has a checker");
    read_contract(manifest, challenge);
    Limits limits = limits_default(challenge->kind);
    manifest_read_limits(manifest, &limits);
    g_autoptr(GPtrArray) tests = all_tests(challenge);
    FOR_EACH (Test, test, tests)
        test->limits = limits;
    read_weights(manifest, challenge, tests);
}

void manifest_check_weights(const Fields *manifest, const Challenge *challenge) {
    g_autoptr(GPtrArray) tests = all_tests(challenge);
    FOR_EACH (Test, test, tests)
        if (test->weight > 0)
            return;
    fields_fail(manifest, "weights", "every test has weight 0");
}
