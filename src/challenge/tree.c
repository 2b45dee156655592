#include "challenge/tree.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/bytes.h"
#include "base/error.h"
#include "base/file.h"
#include "base/list.h"
#include "runner/language.h"

enum {
    MOST_DEPTH = 32
};

static void entry_free(void *data) {
    TreeEntry *entry = data;
    g_free(entry->name);
    g_bytes_unref(entry->content);
    g_free(entry);
}

Tree *tree_new(const char *path) {
    Tree *tree = g_new0(Tree, 1);
    tree->path = g_strdup(path);
    tree->entries = g_ptr_array_new_with_free_func(entry_free);
    return tree;
}

void tree_free(Tree *tree) {
    if (!tree)
        return;
    g_free(tree->path);
    g_ptr_array_unref(tree->entries);
    g_free(tree);
}

TreeEntry *tree_add(Tree *tree, const char *name) {
    TreeEntry *entry = g_new0(TreeEntry, 1);
    entry->name = g_strdup(name);
    g_ptr_array_add(tree->entries, entry);
    return entry;
}

static int by_name(const void *a, const void *b) {
    return strcmp((*(TreeEntry *const *)a)->name, (*(TreeEntry *const *)b)->name);
}

void tree_sort(Tree *tree) {
    g_ptr_array_sort(tree->entries, by_name);
}

const char *base_name(const char *name) {
    const char *slash = strrchr(name, '/');
    return slash ? slash + 1 : name;
}

bool name_is_litter(const char *name) {
    static const char *const litter[] = {
        ".git",        ".hg",         ".svn",         ".venv",         ".idea",       ".vscode",
        ".gradle",     ".DS_Store",   "__MACOSX",     "Thumbs.db",     "desktop.ini", "__pycache__",
        ".mypy_cache", ".ruff_cache", "node_modules", ".pytest_cache", NULL};
    return g_strv_contains(litter, name) || g_str_has_prefix(name, "._") ||
           g_str_has_suffix(name, "~");
}

bool tree_fail(const Tree *tree, const char *name, GError **error, const char *format, ...) {
    if (*error)
        return false;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *path = g_build_filename(tree->path, name, NULL);
    return fail(error, ERROR_INPUT, "%s: %s", path, cause);
}

/* A link may lead anywhere beneath `root` but to a folder that holds the link itself. */
static bool link_stays_inside(const char *root, const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *real_folder = realpath(folder, NULL), *real_target = realpath(path, NULL);
    if (!real_folder || !real_target)
        return false;
    g_autofree char *from = g_strconcat(real_folder, "/", NULL);
    g_autofree char *to = g_strconcat(real_target, "/", NULL);
    return g_str_has_prefix(to, root) && !g_str_has_prefix(from, to);
}

/* `seen` counts folders too, since links can multiply them without adding a file. */
static void list_folder(Tree *tree, const char *root, const char *folder, int depth, int *seen,
                        GError **error) {
    g_autofree char *folder_path = g_build_filename(tree->path, folder, NULL);
    g_autoptr(GDir) listing = g_dir_open(folder_path, 0, NULL);
    if (!listing) {
        fail_errno(error, ERROR_INPUT, "cannot read %s", folder_path);
        return;
    }
    if (depth > MOST_DEPTH)
        tree_fail(tree, folder, error, "folders are nested more than %d deep", MOST_DEPTH);
    for (const char *child; !*error && (child = g_dir_read_name(listing));) {
        g_autofree char *name = g_build_filename(folder, child, NULL);
        g_autofree char *path = g_build_filename(tree->path, name, NULL);
        struct stat status;
        if (name_is_litter(child) || lstat(path, &status) < 0)
            continue;
        if (++*seen > TREE_MOST_FILES)
            tree_fail(tree, NULL, error, "more than the limit of %d files", TREE_MOST_FILES);
        else if (S_ISLNK(status.st_mode) && (!link_stays_inside(root, path) || stat(path, &status)))
            tree_add(tree, name)->stray = true;
        else if (S_ISDIR(status.st_mode))
            list_folder(tree, root, name, depth + 1, seen, error);
        else if (S_ISREG(status.st_mode))
            tree_add(tree, name)->executable = status.st_mode & S_IXUSR;
    }
}

Tree *tree_open_folder(const char *path, GError **error) {
    Tree *tree = tree_new(path);
    g_autofree char *real = realpath(path, NULL);
    g_autofree char *root = g_build_filename(real ? real : path, "/", NULL);
    if (!*error)
        list_folder(tree, root, "", 0, &(int){0}, error);
    tree_sort(tree);
    return tree;
}

/* The entry at or after the place of `name`, if it starts with that. */
static TreeEntry **first_with_prefix(const Tree *tree, const char *name) {
    TreeEntry **entries = (TreeEntry **)tree->entries->pdata;
    unsigned low = 0, high = tree->entries->len;
    while (low < high) {
        unsigned middle = low + (high - low) / 2;
        if (strcmp(entries[middle]->name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    bool found = low < tree->entries->len && g_str_has_prefix(entries[low]->name, name);
    return found ? entries + low : NULL;
}

static const TreeEntry *find_entry(const Tree *tree, const char *name) {
    TreeEntry **entry = first_with_prefix(tree, name);
    return entry && g_str_equal((*entry)->name, name) ? *entry : NULL;
}

bool tree_has(const Tree *tree, const char *name) {
    return find_entry(tree, name) != NULL;
}

bool tree_has_folder(const Tree *tree, const char *folder) {
    g_autofree char *prefix = g_strconcat(folder, "/", NULL);
    return first_with_prefix(tree, prefix) != NULL;
}

Tree *tree_branch(const Tree *tree, const char *folder) {
    g_autofree char *path = g_build_filename(tree->path, folder, NULL);
    g_autofree char *prefix = g_strconcat(folder, *folder ? "/" : "", NULL);
    Tree *branch = tree_new(path);
    TreeEntry **at = first_with_prefix(tree, prefix);
    TreeEntry **end = at ? (TreeEntry **)tree->entries->pdata + tree->entries->len : NULL;
    for (; at != end && g_str_has_prefix((*at)->name, prefix); at++) {
        TreeEntry *entry = tree_add(branch, (*at)->name + strlen(prefix));
        *entry =
            (TreeEntry){entry->name, bytes_ref((*at)->content), (*at)->executable, (*at)->stray};
    }
    return branch;
}

GStrv tree_children(const Tree *tree) {
    g_autoptr(GStrvBuilder) children = g_strv_builder_new();
    g_autofree char *last = NULL;
    FOR_EACH (TreeEntry, entry, tree->entries) {
        char *child = g_strndup(entry->name, strcspn(entry->name, "/"));
        if (*child != '.' && g_strcmp0(child, last) != 0)
            g_strv_builder_add(children, child);
        g_free(last);
        last = child;
    }
    return g_strv_builder_end(children);
}

GBytes *tree_read(const Tree *tree, const char *name, GError **error) {
    const TreeEntry *entry = find_entry(tree, name);
    g_autofree char *path = g_build_filename(tree->path, name, NULL);
    GBytes *content = NULL;
    if (!entry)
        tree_fail(tree, name, error, "the file is missing");
    else if (entry->stray)
        tree_fail(tree, name, error, "a link must lead to something inside the folder given");
    else if (!*error)
        content = entry->content ? g_bytes_ref(entry->content)
                                 : bytes_read_file(path, (size_t)TREE_MOST_FILE_MIB << 20, error);
    return content ? content : g_bytes_new(NULL, 0);
}

static bool is_windows_text(Span text) {
    const char *end = text.data + text.size, *at = memchr(text.data, '\n', text.size);
    if (!at)
        return false;
    for (; at; at = memchr(at + 1, '\n', (size_t)(end - at - 1)))
        if (at == text.data || at[-1] != '\r')
            return false;
    return g_utf8_validate_len(text.data, text.size, NULL);
}

GBytes *text_normalise(const char *path, GBytes *saved, GError **error) {
    g_autoptr(GBytes) content = bytes_without_bom(saved);
    Span text = bytes_span(content);
    if (text.size >= 4 && memcmp(text.data, "\xFF\xFE", 2) == 0 && text.data[2] && !text.data[3])
        fail(*error ? NULL : error, ERROR_INPUT, "%s: the text is UTF-16; save it as UTF-8", path);
    if (!is_windows_text(text))
        return g_steal_pointer(&content);
    GString *plain = g_string_sized_new(text.size);
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] != '\r' || i + 1 == text.size || text.data[i + 1] != '\n')
            g_string_append_c(plain, text.data[i]);
    return g_string_free_to_bytes(plain);
}

GBytes *tree_read_text(const Tree *tree, const char *name, GError **error) {
    g_autofree char *path = g_build_filename(tree->path, name, NULL);
    g_autoptr(GBytes) saved = tree_read(tree, name, error);
    return text_normalise(path, saved, error);
}

YamlFile *tree_read_yaml(const Tree *tree, const char *name, GError **error) {
    g_autofree char *path = g_build_filename(tree->path, name, NULL);
    g_autoptr(GBytes) text = tree_has(tree, name) ? tree_read(tree, name, error) : NULL;
    return yaml_file_parse(path, text, error);
}

void tree_copy(const Tree *tree, const char *name, GPtrArray *files, const char *new_name,
               GError **error) {
    if (!file_name_is_safe(new_name))
        tree_fail(tree, name, error, "the name is not UTF-8, or has a control character");
    g_autoptr(GBytes) content = language_of_file(new_name) ? tree_read_text(tree, name, error)
                                                           : tree_read(tree, name, error);
    const TreeEntry *entry = find_entry(tree, name);
    files_add(files, new_name, content)->executable = entry && entry->executable;
}

void tree_copy_all(const Tree *tree, GPtrArray *files, GError **error) {
    FOR_EACH (TreeEntry, entry, tree->entries)
        if (*base_name(entry->name) != '.')
            tree_copy(tree, entry->name, files, entry->name, error);
}
