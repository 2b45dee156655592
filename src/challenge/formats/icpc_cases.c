/* The test data of an ICPC problem package. A group inherits the settings of the one above it. */
#include <string.h>

#include "base/list.h"
#include "challenge/formats/icpc_package.h"

typedef struct {
    const Limits *limits;
    bool scoring;
    GStrv arguments, validator_arguments; /* borrowed */
    double case_score;                    /* legacy: what a case earns */
    const char *aggregation;              /* legacy: the grader's flags */
} Group;

static GStrv split_flags(const char *flags) {
    g_auto(GStrv) parts = g_strsplit_set(flags, " \t\n", -1);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (char **part = parts; *part; part++)
        if (**part)
            g_strv_builder_add(words, *part);
    return g_strv_builder_end(words);
}

static GStrv setting(const Fields *settings, const char *key, GStrv inherited) {
    return field_is_set(settings, key) ? field_strings(settings, key) : g_strdupv(inherited);
}

/* Legacy flags are one string, and follow those of problem.yaml. */
static GStrv validator_arguments(const Package *package, const Fields *settings, GStrv inherited) {
    if (!field_is_set(settings, "output_validator_flags") && inherited)
        return setting(settings, "output_validator_args", inherited);
    g_autofree char *flags = g_strjoin(" ", field_text(package->problem, "validator_flags", ""),
                                       field_text(settings, "output_validator_flags", ""), NULL);
    g_auto(GStrv) words = split_flags(flags);
    return setting(settings, "output_validator_args", words);
}

static void add_case(Package *package, const char *input, const Group *group) {
    g_autofree char *stem = g_strndup(input, strlen(input) - strlen(".in"));
    g_autofree char *answer = g_strconcat(stem, ".ans", NULL);
    g_autofree char *settings_name = g_strconcat(stem, ".yaml", NULL);
    g_autofree char *files_name = g_strconcat(stem, ".files", NULL);
    g_autofree char *name = g_utf8_make_valid(stem + strlen("data/"), -1);
    bool sample = g_str_has_prefix(name, "sample/");
    Test *test = challenge_add_test(package->challenge, NULL, name,
                                    sample ? VISIBILITY_VISIBLE : VISIBILITY_HIDDEN);
    test->limits = *group->limits;
    test->weight = !group->scoring ? 1 : sample ? 0 : group->case_score;
    test->input = tree_read_text(package->folder, input, package->error);
    test->expected = tree_read_text(package->folder, answer, package->error);
    g_autoptr(YamlFile) settings = package_read_yaml(package, settings_name);
    test->arguments = setting(&settings->fields, "args", group->arguments);
    test->checker_arguments =
        validator_arguments(package, &settings->fields, group->validator_arguments);
    g_autoptr(Tree) files = tree_branch(package->folder, files_name);
    tree_copy_all(files, test->files, package->error);
}

/* Shares a group's score among the cases added since `first`. In a subtask they earn it together.
 */
static void score_group(Package *package, const char *folder, const Fields *settings,
                        const Group *group, unsigned first) {
    GPtrArray *cases = package->challenge->cases;
    if (field_is_set(settings, "require_pass") ||
        g_str_equal(field_text(settings, "grading", ""), "custom"))
        package->obstacle = "its score depends on a custom grader or on other groups";
    bool top = g_str_equal(folder, "data/secret");
    bool bounded = !g_str_equal(field_text(settings, "max_score", "unbounded"), "unbounded");
    const char *usual = bounded && !top ? "pass-fail" : group->aggregation;
    const char *aggregation = field_text(settings, "score_aggregation", usual);
    bool subtask = strstr(aggregation, "min") || strstr(aggregation, "pass-fail");
    if (!subtask && (!bounded || top))
        return;
    double score = bounded ? field_number(settings, "max_score", 0, 0, 1e9) : group->case_score;
    for (unsigned i = first; i < cases->len; i++) {
        Test *test = cases->pdata[i];
        test->weight = score / (cases->len - first);
        g_free(test->group);
        test->group = subtask ? g_strdup(folder) : NULL;
    }
}

static void read_group(Package *package, const char *folder, const Group *above) {
    g_autoptr(Tree) inside = tree_branch(package->folder, folder);
    g_autofree char *settings_name = g_build_filename(
        folder, tree_has(inside, "testdata.yaml") ? "testdata.yaml" : "test_group.yaml", NULL);
    g_autoptr(YamlFile) yaml = package_read_yaml(package, settings_name);
    const Fields *settings = &yaml->fields;
    g_auto(GStrv) arguments = setting(settings, "args", above->arguments);
    g_auto(GStrv) flags = validator_arguments(package, settings, above->validator_arguments);
    Group group = {above->limits,
                   above->scoring,
                   arguments,
                   flags,
                   field_number(settings, "accept_score", above->case_score, 0, 1e9),
                   field_text(settings, "grader_flags", above->aggregation)};
    unsigned first = package->challenge->cases->len;
    bool root = g_str_equal(folder, "data");
    g_auto(GStrv) children = tree_children(inside);
    for (char **child = children; *child && !*package->error; child++) {
        g_autofree char *name = g_build_filename(folder, *child, NULL);
        if (root && !g_str_equal(*child, "sample") && !g_str_equal(*child, "secret"))
            continue;
        if (tree_has_folder(inside, *child) && !g_str_has_suffix(*child, ".files"))
            read_group(package, name, &group);
        else if (g_str_has_suffix(*child, ".in"))
            add_case(package, name, &group);
    }
    if (group.scoring && g_str_has_prefix(folder, "data/secret"))
        score_group(package, folder, settings, &group, first);
}

void package_read_cases(Package *package, const Limits *limits, bool scoring) {
    read_group(package, "data", &(Group){limits, scoring, .case_score = 1, .aggregation = ""});
}
