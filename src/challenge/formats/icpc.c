/* An ICPC (Kattis) problem package, in the legacy format or that of 2025-09. */
#include <math.h>
#include <string.h>

#include "base/list.h"
#include "base/pattern.h"
#include "challenge/formats/icpc_package.h"

enum {
    MOST_SECONDS = 3600,
    /* While the references are timed, to derive the real limit. */
    PROVISIONAL_MS = 60000,
};

static bool recognise(const Tree *folder) {
    return tree_has(folder, "problem.yaml") || tree_has(folder, "domjudge-problem.ini") ||
           tree_has_folder(folder, "data/secret");
}

/* The words of "type" and of the legacy "validation". */
static char *read_type(const Package *package) {
    g_auto(GStrv) types = field_strings(package->problem, "type");
    g_autofree char *joined = g_strjoinv(" ", types);
    return g_strjoin(" ", joined, field_text(package->problem, "validation", ""), NULL);
}

static const char *obstacle_of(const Package *package, const char *type) {
    if (strstr(type, "interactive"))
        return "it is interactive";
    if (strstr(type, "multi-pass"))
        return "it is multi-pass";
    if (strstr(type, "submit-answer"))
        return "it is answered with files, not a program";
    if (strstr(type, "score") || tree_has_folder(package->folder, "graders"))
        return "its score comes from a custom grader";
    if (tree_has_folder(package->folder, "include"))
        return "it adds included files to each submission";
    if (tree_has_folder(package->folder, "static_validator"))
        return "it has a static validator";
    return NULL;
}

static char *read_title(const Fields *problem) {
    json_t *name = json_object_get(problem->object, "name");
    if (json_is_object(name))
        name = json_object_get(name, "en") ? json_object_get(name, "en")
                                           : json_object_iter_value(json_object_iter(name));
    return g_strdup(json_string_value(name));
}

static char *read_statement(const Package *package) {
    static const char *const preferred[] = {
        "*statement/problem.en.md", "*statement/problem.md",   "*statement/problem.en.tex",
        "*statement/problem.tex",   "*statement/problem.*.md", "*statement/problem.*.tex"};
    for (size_t i = 0; i < G_N_ELEMENTS(preferred); i++) {
        FOR_EACH (TreeEntry, entry, package->folder->entries) {
            if (!g_pattern_match_simple(preferred[i], entry->name))
                continue;
            g_autoptr(GBytes) text = package_fill_in(
                package, tree_read_text(package->folder, entry->name, package->error));
            return bytes_to_text(text);
        }
    }
    return NULL;
}

/* DOMjudge keeps the time limit in a file of its own. 0 if there is none. */
static double side_file_seconds(const Package *package, const char *name, const char *pattern) {
    if (!tree_has(package->folder, name))
        return 0;
    g_autoptr(GBytes) content = tree_read_text(package->folder, name, package->error);
    g_autofree char *number = pattern_capture(bytes_span(content), pattern);
    double seconds = number ? g_ascii_strtod(number, NULL) : 0;
    return CLAMP(seconds, 0, MOST_SECONDS);
}

static Limits read_limits(const Package *package) {
    Fields given = field_map(package->problem, "limits");
    Limits limits = limits_default(TEST_CASES);
    limits.memory_kb = llround(1024 * field_number(&given, "memory", 2048, 8, 1 << 20));
    limits.output_kb = llround(1024 * field_number(&given, "output", 8, 1, 256));
    double seconds = field_number(&given, "time_limit", 0, 0.01, MOST_SECONDS);
    if (seconds == 0)
        seconds = side_file_seconds(package, ".timelimit", "\\A\\s*([\\d.]+)");
    if (seconds == 0)
        seconds =
            side_file_seconds(package, "domjudge-problem.ini", "^timelimit *= *['\"]?([\\d.]+)");
    limits_set_cpu(&limits, seconds > 0 ? llround(1000 * seconds) : PROVISIONAL_MS);
    if (seconds > 0)
        return limits;
    Fields multipliers = field_map(&given, "time_multipliers");
    package->challenge->time_rule =
        (TimeRule){package->legacy ? field_number(&given, "time_multiplier", 5, 1, 1000)
                                   : field_number(&multipliers, "ac_to_time_limit", 2, 1, 1000),
                   llround(1000 * field_number(&given, "time_resolution", 1, 0.001, MOST_SECONDS))};
    return limits;
}

static void read_default_validator(Package *package, char **flags) {
    Checker *checker = &package->challenge->checker;
    *checker = (Checker){.kind = CHECKER_TOKENS, .ignore_case = true};
    for (char **flag = flags; flag && *flag; flag++) {
        bool both = g_str_equal(*flag, "float_tolerance");
        bool absolute = both || g_str_equal(*flag, "float_absolute_tolerance");
        bool relative = both || g_str_equal(*flag, "float_relative_tolerance");
        char *end = NULL;
        double tolerance = flag[1] ? g_ascii_strtod(flag[1], &end) : 0;
        if (g_str_equal(*flag, "case_sensitive")) {
            checker->ignore_case = false;
        } else if (g_str_equal(*flag, "space_change_sensitive")) {
            checker->exact_space = true;
        } else if ((absolute || relative) && end && !*end && tolerance >= 0 &&
                   isfinite(tolerance)) {
            checker->kind = CHECKER_FLOAT;
            checker->absolute_tolerance = absolute ? tolerance : checker->absolute_tolerance;
            checker->relative_tolerance = relative ? tolerance : checker->relative_tolerance;
            flag++;
        } else {
            tree_fail(package->folder, NULL, package->error,
                      "the validator flag \"%s\" is unknown or lacks its number", *flag);
        }
    }
}

/* One checker serves all cases, so their flags must agree. */
static void use_default_validator(Package *package) {
    const Test *first = package->challenge->cases->pdata[0];
    g_auto(GStrv) flags = g_strdupv(first->checker_arguments);
    read_default_validator(package, flags);
    FOR_EACH (Test, test, package->challenge->cases) {
        if (!g_strv_equal((const char *const *)flags, (const char *const *)test->checker_arguments))
            package->obstacle = "its cases are compared in different ways";
        g_clear_pointer(&test->checker_arguments, g_strfreev);
    }
}

/* The validator is its folder, or the one file or folder in it. */
static void use_custom_validator(Package *package, const char *folder) {
    g_autoptr(Tree) inside = tree_branch(package->folder, folder);
    g_auto(GStrv) children = tree_children(inside);
    if (!*children) {
        tree_fail(inside, NULL, package->error, "the custom validator is missing");
        return;
    }
    if (children[1] && tree_has_folder(inside, children[0]) &&
        tree_has_folder(inside, children[1])) {
        package->obstacle = "it has several output validators";
        return;
    }
    g_autofree char *name = g_build_filename(folder, children[1] ? NULL : children[0], NULL);
    const Language *language;
    const char *reason;
    Checker *checker = &package->challenge->checker;
    checker->kind = CHECKER_PROGRAM;
    checker->files = package_read_program(package, name, &language, &reason);
    if (checker->files)
        checker->language = g_strdup(language->name);
    else
        package->obstacle = "assay cannot build its output validator";
}

static void read_validator(Package *package, const char *type) {
    bool plural = tree_has_folder(package->folder, "output_validators");
    if (tree_has_folder(package->folder, "output_validator"))
        use_custom_validator(package, "output_validator");
    else if (strstr(type, "custom") || (plural && !package->legacy))
        use_custom_validator(package, "output_validators");
    else
        use_default_validator(package);
    if (strstr(type, "scoring") && package->challenge->checker.kind == CHECKER_PROGRAM)
        FOR_EACH (File, file, package->challenge->checker.files) {
            Span text = bytes_span(file->content);
            if (memmem(text.data, text.size, "score_multiplier", strlen("score_multiplier")))
                package->obstacle = "its score comes from its output validator";
        }
}

static bool has_reference(const Challenge *challenge) {
    FOR_EACH (Answer, answer, challenge->answers)
        if (answer->role == ANSWER_REFERENCE)
            return true;
    return false;
}

static void read_package(Package *package, const char *type) {
    Challenge *challenge = package->challenge;
    challenge->title = read_title(package->problem);
    challenge->statement = read_statement(package);
    Limits limits = read_limits(package);
    package_read_cases(package, &limits, strstr(type, "scoring"));
    if (challenge->cases->len == 0) {
        package->obstacle = "it has no test data";
        return;
    }
    read_validator(package, type);
    package_read_submissions(package);
    if (challenge->time_rule.factor > 0 && !has_reference(challenge))
        package->obstacle = "it has no time limit, and no accepted submission to derive one from";
}

static Challenge *import(const Tree *folder, const char *id, Suite *suite, GError **error) {
    g_autoptr(YamlFile) problem = tree_read_yaml(folder, "problem.yaml", error);
    g_autoptr(Challenge) challenge = challenge_new(id, TEST_CASES);
    const char *version = field_text(&problem->fields, "problem_format_version", "legacy");
    Package package = {folder, &problem->fields, g_str_has_prefix(version, "legacy"), challenge,
                       .error = error};
    g_autofree char *type = read_type(&package);
    package.obstacle = obstacle_of(&package, type);
    if (!package.obstacle)
        read_package(&package, type);
    if (package.obstacle)
        skipped_add(suite->skipped, id, "%s", package.obstacle);
    return package.obstacle ? NULL : g_steal_pointer(&challenge);
}

const FolderFormat icpc_format = {recognise, import};
