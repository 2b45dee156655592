/* The programs of an ICPC problem package, and what is expected of its example submissions. */
#include <string.h>

#include "base/list.h"
#include "challenge/formats/icpc_package.h"
#include "challenge/solution.h"
#include "challenge/source.h"

#define BIT(verdict) (1U << VERDICT_##verdict)

/* The format has four verdicts. Running out of memory or output is no verdict of its own there. */
enum {
    AC = BIT(ACCEPTED),
    WA = BIT(WRONG_ANSWER) | BIT(OUTPUT_LIMIT_EXCEEDED),
    TLE = BIT(TIME_LIMIT_EXCEEDED),
    RTE = BIT(RUNTIME_ERROR) | BIT(MEMORY_LIMIT_EXCEEDED) | BIT(OUTPUT_LIMIT_EXCEEDED),
    FAILURE = WA | TLE | RTE,
};

typedef struct {
    const char *name;
    unsigned verdicts;
} NamedVerdicts;

static const NamedVerdicts verdict_names[] = {
    {"AC", AC}, {"WA", WA}, {"TLE", TLE}, {"RTE", RTE}, {0}};

static const NamedVerdicts standard_folders[] = {
    {"accepted", AC},
    {"wrong_answer", WA},
    {"time_limit_exceeded", TLE},
    {"run_time_error", RTE},
    {"brute_force", TLE | RTE},
    {"partially_accepted", FAILURE},
    {"rejected", FAILURE},
    {0},
};

static unsigned verdicts_named(const NamedVerdicts *table, const char *name) {
    while (table->name && !g_str_equal(table->name, name))
        table++;
    return table->verdicts;
}

GBytes *package_fill_in(const Package *package, GBytes *text) {
    Fields constants = field_map(package->problem, "constants");
    if (!constants.object)
        return text;
    Span span = bytes_span(text);
    GString *filled = g_string_new_len(span.data, (gssize)span.size);
    const char *name;
    json_t *value;
    json_object_foreach (constants.object, name, value) {
        g_autofree char *plain = g_strdup_printf("{{%s}}", name);
        g_autofree char *qualified = g_strdup_printf("{{%s.value}}", name);
        const char *meaning =
            json_string_value(json_is_object(value) ? json_object_get(value, "value") : value);
        g_string_replace(filled, plain, meaning ? meaning : plain, 0);
        g_string_replace(filled, qualified, meaning ? meaning : qualified, 0);
    }
    g_bytes_unref(text);
    return g_string_free_to_bytes(filled);
}

YamlFile *package_read_yaml(const Package *package, const char *name) {
    g_autofree char *path = g_build_filename(package->folder->path, name, NULL);
    g_autoptr(GBytes) text =
        tree_has(package->folder, name)
            ? package_fill_in(package, tree_read(package->folder, name, package->error))
            : NULL;
    return yaml_file_parse(path, text, package->error);
}

static bool is_python_2(const Language *language, const File *entry) {
    if (!language_is(language, "python"))
        return false;
    g_autofree char *text = bytes_to_text(entry->content);
    g_autofree char *mask = source_mask_text(language, text);
    if (source_matches(text, "\\A#!.*(?:python|pypy)3"))
        return false;
    return source_matches(text, "\\A#!.*(?:python|pypy)2") ||
           source_matches(mask, "(?:^|:)[ \\t]*print(?:[ \\t]+[\\w\"'>]|[\"'])") ||
           (source_matches(mask, "\\b(?:raw_input|xrange)\\(") &&
            !source_matches(mask, "\\b(?:raw_input|xrange) *=|def +(?:raw_input|xrange)\\b"));
}

static const Language *language_of_program(const Tree *inside, const char *name) {
    if (inside->entries->len)
        return language_of_tree(inside);
    if (g_str_has_suffix(name, ".C"))
        return language_find("cpp");
    return g_str_has_suffix(name, ".py3") ? language_find("python") : language_of_file(name);
}

GPtrArray *package_read_program(const Package *package, const char *name, const Language **language,
                                const char **reason) {
    g_autoptr(Tree) inside = tree_branch(package->folder, name);
    *language = language_of_program(inside, name);
    *reason = g_str_has_suffix(name, ".py2") ? "it is Python 2"
              : tree_has(inside, "build") || tree_has(inside, "run")
                  ? "it has its own build or run script"
              : !*language ? "it is in no language that assay runs"
                           : NULL;
    if (*reason)
        return NULL;
    g_autoptr(GError) unclear = NULL;
    g_autoptr(GPtrArray) files = program_from_tree(*language, package->folder, name, &unclear);
    *reason = unclear                                   ? "its main file cannot be found or read"
              : is_python_2(*language, files->pdata[0]) ? "it is Python 2"
                                                        : NULL;
    FOR_EACH (File, file, files)
        file->content = package_fill_in(package, file->content);
    return *reason ? NULL : g_steal_pointer(&files);
}

/* A glob has * and {a,b}, and matches a submission or a folder above it. */
static bool glob_matches(const char *glob, const char *path) {
    g_autofree char *escaped = g_regex_escape_string(glob, -1);
    g_autoptr(GString) pattern = g_string_new(escaped);
    g_string_replace(pattern, "\\*", "[^/]*", 0);
    g_string_replace(pattern, "\\{", "(?:", 0);
    g_string_replace(pattern, "\\}", ")", 0);
    g_string_replace(pattern, ",", "|", 0);
    g_string_append(g_string_prepend(pattern, "^(?:"), ")(?:/|$)");
    g_autoptr(GRegex) regex = g_regex_new(pattern->str, G_REGEX_RAW, 0, NULL);
    return regex && g_regex_match(regex, path, 0, NULL);
}

static unsigned verdicts_listed(const Fields *rule, const char *key) {
    g_auto(GStrv) names = field_strings(rule, key);
    unsigned verdicts = 0;
    for (char **name = names; *name; name++)
        verdicts |= verdicts_named(verdict_names, *name);
    return verdicts;
}

/* AC if the submission must pass; the verdicts of which it must get one; or 0 if it may do either.
 */
static unsigned expectation(const Fields *rules, const char *folder, const char *path) {
    unsigned expected = verdicts_named(standard_folders, folder);
    const char *glob;
    json_t *value;
    json_object_foreach (rules->object, glob, value) {
        if (!glob_matches(glob, path))
            continue;
        Fields rule = field_map(rules, glob);
        unsigned permitted = verdicts_listed(&rule, "permitted");
        unsigned required = verdicts_listed(&rule, "required");
        if (permitted == AC)
            expected = AC;
        else if (required && !(required & AC))
            expected = required;
        else if (g_str_equal(glob, folder) && (required || (permitted && expected == AC)))
            expected = 0;
    }
    return expected;
}

static void add_submission(Package *package, const char *name, unsigned expected) {
    Challenge *challenge = package->challenge;
    const Language *language = NULL;
    const char *reason = "the package does not say whether it passes";
    GPtrArray *files = expected ? package_read_program(package, name, &language, &reason) : NULL;
    if (!files) {
        skipped_add(challenge->skipped_answers, name, "%s", reason);
        return;
    }
    AnswerRole role = expected == AC ? ANSWER_REFERENCE : ANSWER_WRONG;
    challenge_add_answer(challenge, name, role, language, files)->verdicts =
        expected == AC ? 0 : expected;
}

void package_read_submissions(Package *package) {
    g_autoptr(YamlFile) rules = package_read_yaml(package, "submissions/submissions.yaml");
    g_autoptr(Tree) submissions = tree_branch(package->folder, "submissions");
    g_auto(GStrv) folders = tree_children(submissions);
    for (char **folder = folders; *folder; folder++) {
        g_autoptr(Tree) inside = tree_branch(submissions, *folder);
        g_auto(GStrv) children = tree_children(inside);
        for (char **child = children; *child; child++) {
            g_autofree char *path = g_build_filename(*folder, *child, NULL);
            g_autofree char *name = g_build_filename("submissions", path, NULL);
            add_submission(package, name, expectation(&rules->fields, *folder, path));
        }
    }
}
