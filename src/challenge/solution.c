#include "challenge/solution.h"

#include <string.h>

#include "base/error.h"
#include "base/json.h"
#include "base/list.h"
#include "base/pattern.h"
#include "challenge/assembly.h"
#include "challenge/source.h"

enum {
    MOST_SOLUTION_MIB = 16,
    MOST_SOLUTION_FILES = 1000,
};

/* A reply is one file, so in Java it may hold the class that another starter file would declare. */
static bool declares_class_of(const Variant *variant, const File *entry, const char *name) {
    if (!g_str_has_suffix(name, ".java"))
        return false;
    g_autofree char *mask = source_mask(variant->language, bytes_span(entry->content));
    g_autofree char *wanted = g_strndup(name, strlen(name) - strlen(".java"));
    g_autoptr(GPtrArray) declared =
        pattern_captures((Span){mask, strlen(mask)}, "^(?:\\w+ +)*(?:class|enum|record) +(\\w+)");
    return g_ptr_array_find_with_equal_func(declared, wanted, g_str_equal, NULL);
}

/* The starter's other files are part of a solution unless it brings its own. */
static GPtrArray *with_starter_files(const Variant *variant, GPtrArray *files) {
    FOR_EACH (File, file, variant->starter)
        if (!files_find(files, file->name) &&
            !declares_class_of(variant, files->pdata[0], file->name))
            files_add(files, file->name, file->content);
    return files;
}

/* Takes `content`. */
static GPtrArray *solution_of(const Variant *variant, GBytes *content) {
    GPtrArray *files = files_new();
    files_add(files, variant->entry_name, content);
    g_bytes_unref(content);
    return with_starter_files(variant, files);
}

GPtrArray *solution_from_completion(const Variant *variant, Span completion) {
    return solution_of(variant, assemble_completion(variant, completion));
}

GPtrArray *solution_from_code(const Variant *variant, Span code) {
    bool has_context = (variant->prefix && variant->entry_point) || variant->assembly.preamble;
    g_autofree char *text = g_strndup(code.data, code.size);
    if (!has_context || strlen(text) != code.size)
        return solution_of(variant, g_bytes_new(code.data, code.size));
    return solution_of(variant, assemble_code(variant, text));
}

void solution_to_json(const GPtrArray *solution, json_t *object) {
    json_auto_t *others = json_object();
    json_set_text(object, "code", "");
    FOR_EACH (File, file, solution) {
        g_autofree char *code = bytes_to_text(file->content);
        bool entry = file == solution->pdata[0];
        json_set_text(entry ? object : others, entry ? "code" : file->name, code);
    }
    if (json_object_size(others) > 0)
        json_object_set(object, "other_files", others);
}

bool code_defines_entry_point(const Variant *variant, Span code) {
    g_autofree char *mask = source_mask(variant->language, code);
    g_autoptr(GPtrArray) definitions = source_definitions(variant->language, mask);
    return variant->entry_point && definitions_find(definitions, variant->entry_point);
}

const Language *language_of_tree(const Tree *tree) {
    const Language *found = NULL;
    FOR_EACH (TreeEntry, entry, tree->entries) {
        const Language *language = language_of_file(entry->name);
        if (language && g_str_equal(base_name(entry->name), language->entry_name))
            return language;
        /* C++ programs have C files, and TypeScript programs JavaScript ones. */
        if (language && (!found || language_is(found, "c") || language_is(found, "javascript")))
            found = language;
    }
    return found;
}

static bool starts_program(const Tree *folder, const char *name, GError **error) {
    g_autoptr(GBytes) content = tree_read(folder, name, error);
    g_autofree char *mask = source_mask(language_of_file(name), bytes_span(content));
    return g_ascii_strncasecmp(base_name(name), "main.", strlen("main.")) == 0 ||
           g_str_equal(base_name(name), "__main__.py") ||
           source_matches(mask, "\\b(?:int|void|signed|func)\\s+main\\s*\\(");
}

/* The least nested file with the entry name; else the only source file, or the only one that starts
 * a program. */
static const char *find_entry_file(const Variant *variant, const Tree *folder, GError **error) {
    const char *named = NULL, *source = NULL, *starter = NULL;
    int sources = 0, starters = 0;
    FOR_EACH (TreeEntry, entry, folder->entries)
        if (g_ascii_strcasecmp(base_name(entry->name), variant->entry_name) == 0 &&
            (!named || strlen(entry->name) < strlen(named)))
            named = entry->name;
    if (named)
        return named;
    FOR_EACH (TreeEntry, entry, folder->entries) {
        if (language_of_file(entry->name) != variant->language)
            continue;
        source = entry->name;
        sources++;
        if (starts_program(folder, entry->name, error)) {
            starter = entry->name;
            starters++;
        }
    }
    if (sources != 1 && starters != 1)
        tree_fail(folder, NULL, error, "the folder has no %s, and %s %s file", variant->entry_name,
                  sources ? "more than one other" : "no other", variant->language->title);
    return sources == 1 ? source : starter;
}

static GPtrArray *solution_from_folder(const Variant *variant, const Tree *folder, GError **error) {
    GPtrArray *files = files_new();
    if (folder->entries->len > MOST_SOLUTION_FILES)
        tree_fail(folder, NULL, error, "more than the limit of %d files", MOST_SOLUTION_FILES);
    const char *entry = find_entry_file(variant, folder, error);
    if (*error)
        return files;
    g_autofree char *parent = g_strndup(entry, MAX(base_name(entry) - entry, 1) - 1);
    g_autoptr(Tree) beside = tree_branch(folder, parent);
    tree_copy(beside, base_name(entry), files, variant->entry_name, error);
    size_t total = 0;
    FOR_EACH (TreeEntry, other, beside->entries) {
        if (*base_name(other->name) == '.' || g_str_equal(other->name, base_name(entry)))
            continue;
        tree_copy(beside, other->name, files, other->name, error);
        total += bytes_span(((File *)files->pdata[files->len - 1])->content).size;
        if (total > (size_t)MOST_SOLUTION_MIB << 20)
            tree_fail(folder, NULL, error, "larger than the limit of %d MiB", MOST_SOLUTION_MIB);
    }
    return with_starter_files(variant, files);
}

GPtrArray *solution_from_tree(const Variant *variant, const Tree *tree, const char *name,
                              GError **error) {
    if (tree_has(tree, name))
        return solution_of(variant, tree_read_text(tree, name, error));
    g_autoptr(Tree) folder = tree_branch(tree, name);
    return solution_from_folder(variant, folder, error);
}

GPtrArray *program_from_tree(const Language *language, const Tree *tree, const char *name,
                             GError **error) {
    Variant bare = {.language = language, .entry_name = (char *)language->entry_name};
    return solution_from_tree(&bare, tree, name, error);
}

GStrv names_defined_by_answers(const Challenge *challenge, const Language *language) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    FOR_EACH (Answer, answer, challenge->answers) {
        if (answer->language != language || answer->role == ANSWER_WRONG || !answer->files->len)
            continue;
        const File *entry = answer->files->pdata[0];
        g_autofree char *mask = source_mask(language, bytes_span(entry->content));
        g_autoptr(GPtrArray) definitions = source_definitions(language, mask);
        FOR_EACH (Definition, definition, definitions)
            g_strv_builder_add(names, definition->name);
    }
    return g_strv_builder_end(names);
}

/* Of a solution whose language is unknown, the only variant will do. */
static const Variant *choose_variant(const Challenge *challenge, const Language *language,
                                     const char *path, GError **error) {
    if (!language && challenge->variants->len == 1)
        return challenge->variants->pdata[0];
    const Variant *variant = language ? challenge_variant(challenge, language) : NULL;
    if (variant)
        return variant;
    g_autoptr(GString) accepted = g_string_new(NULL);
    FOR_EACH (Variant, other, challenge->variants)
        g_string_append_printf(accepted, "%s%s (%s)", accepted->len ? ", " : "",
                               other->language->title, other->language->extensions[0]);
    fail(error, ERROR_INPUT, "%s is in %s, but %s takes %s", path,
         language ? language->title : "no language that assay knows", challenge->id, accepted->str);
    return NULL;
}

static GPtrArray *read_folder(const Challenge *challenge, const char *path, const Variant **variant,
                              GError **error) {
    g_autoptr(Tree) folder = tree_open_folder(path, error);
    const Language *language = language_of_tree(folder);
    *variant = challenge_variant(challenge, language);
    FOR_EACH (Variant, candidate, challenge->variants)
        if (!*variant && tree_has(folder, candidate->entry_name))
            *variant = candidate;
    if (!*variant && !*error)
        *variant = choose_variant(challenge, language, path, error);
    return *variant ? solution_from_folder(*variant, folder, error) : NULL;
}

/* Tests that never name the entry file may import the solution by the name that it was saved as. */
static bool tests_import_own_name(const Variant *variant, const char *name) {
    bool imports = language_is(variant->language, "python") ||
                   language_is(variant->language, "javascript") ||
                   language_is(variant->language, "typescript");
    g_autofree char *own = g_strndup(name, strcspn(name, "."));
    g_autofree char *entry = g_strndup(variant->entry_name, strcspn(variant->entry_name, "."));
    bool named = false;
    FOR_EACH (Test, test, variant->tests) {
        FOR_EACH (File, file, test->files) {
            g_autofree char *text = bytes_to_text(file->content);
            if (source_mention(text, entry))
                return false;
            named = named || source_mention(text, own);
        }
    }
    return imports && named && file_name_is_safe(name);
}

static GPtrArray *read_file(const Challenge *challenge, const char *path, const Variant **variant,
                            GError **error) {
    g_autoptr(GBytes) saved = bytes_read_file(path, (size_t)MOST_SOLUTION_MIB << 20, error);
    *variant = saved ? choose_variant(challenge, language_of_file(path), path, error) : NULL;
    g_autoptr(GBytes) code = *variant ? text_normalise(path, saved, error) : NULL;
    GPtrArray *files = code ? solution_from_code(*variant, bytes_span(code)) : NULL;
    if (files && tests_import_own_name(*variant, base_name(path)))
        files_add(files, base_name(path), code);
    return files;
}

GPtrArray *solution_read(const Challenge *challenge, const char *path, const Variant **variant,
                         GError **error) {
    GError *fault = NULL;
    g_autoptr(GPtrArray) files = g_file_test(path, G_FILE_TEST_IS_DIR)
                                     ? read_folder(challenge, path, variant, &fault)
                                     : read_file(challenge, path, variant, &fault);
    if (!fault)
        return g_steal_pointer(&files);
    g_propagate_error(error, fault);
    return NULL;
}
