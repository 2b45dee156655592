#include "runner/toolchain.h"

#include <string.h>

#include "base/bytes.h"
#include "base/digest.h"
#include "base/error.h"
#include "base/list.h"
#include "base/paths.h"
#include "base/settings.h"
#include "runner/disk_cache.h"

enum {
    MOST_HARNESS_BYTES = 1 << 20
};

char *toolchain_find(const char *setting, GError **error) {
    const char *name = setting_text(setting);
    g_autofree char *found = g_find_program_in_path(name);
    if (found)
        return g_canonicalize_filename(found, NULL);
    fail(error, ERROR_UNAVAILABLE, "%s was not found; install it, or give its path with --%s", name,
         setting);
    return NULL;
}

void toolchain_expose(Toolchain *toolchain, const char *path) {
    if (path && g_file_test(path, G_FILE_TEST_EXISTS))
        g_ptr_array_add(toolchain->exposed, g_canonicalize_filename(path, NULL));
}

void toolchain_expose_prefix(Toolchain *toolchain, const char *prefix) {
    static const char *const parts[] = {"bin",     "lib",         "lib64",     "libexec",
                                        "include", "*-linux-gnu", "pyvenv.cfg"};
    g_autoptr(GDir) listing = g_dir_open(prefix, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(prefix, name, NULL);
        for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
            if (g_pattern_match_simple(parts[i], name))
                toolchain_expose(toolchain, path);
    }
}

void toolchain_depend(Toolchain *toolchain, const char *path) {
    g_ptr_array_add(toolchain->dependencies, g_strdup(path));
}

void toolchain_setenv(Toolchain *toolchain, const char *name, const char *value) {
    g_ptr_array_add(toolchain->environment, g_strconcat(name, "=", value, NULL));
}

void toolchain_remember(Toolchain *toolchain, const char *name, const char *value) {
    g_hash_table_insert(toolchain->facts, g_strdup(name), g_strdup(value));
}

const char *toolchain_fact(const Toolchain *toolchain, const char *name) {
    return g_hash_table_lookup(toolchain->facts, name);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* With `contents`, subfolders and the bytes of files count too. */
static void digest_folder(Digest *digest, const char *folder, bool contents) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (*name != '.' && !g_str_equal(name, "__pycache__") && !g_str_equal(name, "node_modules"))
            g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, compare_names);
    FOR_EACH (char, name, names) {
        digest_add_text(digest, name);
        if (!contents)
            continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autoptr(GBytes) content = bytes_read_file(path, MOST_HARNESS_BYTES, NULL);
        digest_add_bytes(digest, content);
        digest_folder(digest, path, true);
    }
}

/* Holds no path, so that two machines with the same versions have the same yardstick. */
static char *identify(const Toolchain *toolchain) {
    Digest digest;
    digest_init(&digest);
    digest_add_text(&digest, ASSAY_VERSION);
    digest_add_text(&digest, toolchain->version);
    digest_folder(&digest, toolchain->harness, true);
    digest_folder(&digest, toolchain->libraries, false);
    return digest_finish(&digest);
}

static char *cache_name(const Toolchain *toolchain) {
    Digest digest;
    digest_init(&digest);
    digest_add_text(&digest, toolchain->id);
    FOR_EACH (char, path, toolchain->exposed)
        digest_add_text(&digest, path);
    FOR_EACH (char, path, toolchain->dependencies)
        disk_cache_digest_file(&digest, path);
    g_autofree char *key = digest_finish(&digest);
    return g_strdup_printf("%s-%.16s", toolchain->language->name, key);
}

static char *bundled_folder(const char *kind, const Language *language) {
    g_autofree char *name = g_build_filename(kind, language->harness, NULL);
    return path_bundled(name);
}

static void finish_environment(Toolchain *toolchain) {
    g_autoptr(GString) path = g_string_new(NULL);
    FOR_EACH (char, folder, toolchain->search_path)
        g_string_append_printf(path, "%s:", folder);
    g_string_append(path, "/usr/local/bin:/usr/bin:/bin");
    toolchain_setenv(toolchain, "PATH", path->str);
}

static bool locate(Toolchain *toolchain, const Language *language, GError **error) {
    *toolchain = (Toolchain){
        .language = language,
        .harness = bundled_folder("harness", language),
        .libraries = bundled_folder("libraries", language),
        .exposed = g_ptr_array_new_with_free_func(g_free),
        .environment = g_ptr_array_new_with_free_func(g_free),
        .search_path = g_ptr_array_new_with_free_func(g_free),
        .dependencies = g_ptr_array_new_with_free_func(g_free),
        .facts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
    };
    toolchain_expose(toolchain, toolchain->harness);
    toolchain_expose(toolchain, toolchain->libraries);
    if (!language->driver->locate(toolchain, error))
        return false;
    finish_environment(toolchain);
    toolchain->id = identify(toolchain);
    g_autofree char *name = cache_name(toolchain);
    toolchain->cache = disk_cache_open(name, error);
    toolchain_expose(toolchain, toolchain->cache);
    return toolchain->cache != NULL;
}

typedef struct {
    GMutex lock;
    Toolchain toolchain;
    GError *missing;
} Located;

static Located *entry_of(const Language *language) {
    static GMutex lock;
    static GHashTable *entries;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!entries)
        entries = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(entries, language))
        g_hash_table_insert(entries, (void *)language, g_new0(Located, 1));
    return g_hash_table_lookup(entries, language);
}

Toolchain *toolchain_of(const Language *language, GError **error) {
    Located *entry = entry_of(language);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&entry->lock);
    if (!entry->toolchain.language)
        (void)locate(&entry->toolchain, language, &entry->missing);
    if (!entry->missing)
        return &entry->toolchain;
    fail(error, ERROR_UNAVAILABLE, "%s is unavailable: %s", language->title,
         entry->missing->message);
    return NULL;
}
