#include "sandbox/view_plan.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "base/folder.h"
#include "base/list.h"
#include "sandbox/confine/control.h"

enum {
    MOST_LINK_HOPS = 40
};

static const char *const system_paths[] = {"/usr",
                                           "/bin",
                                           "/sbin",
                                           "/lib",
                                           "/lib64",
                                           "/etc/ld.so.cache",
                                           "/dev/null",
                                           "/dev/zero",
                                           "/dev/random",
                                           "/dev/urandom",
                                           "/etc/alternatives",
                                           NULL};

static const char *const standard_links[][2] = {
    {"/dev/fd", "/proc/self/fd"},       {"/dev/stdin", "/proc/self/fd/0"},
    {"/dev/stdout", "/proc/self/fd/1"}, {"/dev/stderr", "/proc/self/fd/2"},
    {"/dev/shm", SCRATCH_PATH},         {"/var/tmp", SCRATCH_PATH}};

/* Facts about the machine that runtimes read at start; the namespace tier has its own /proc. */
static const char *const landlock_extras[] = {"/proc/cpuinfo", "/proc/meminfo", "/proc/stat", NULL};

/* Anything else in /usr or /usr/local, such as an application in /usr/src, is no toolchain unless
 * one says so. */
static const char *const system_prefixes[] = {"/usr", "/usr/local", NULL};
static const char *const usual_folders[] = {"bin",   "sbin",  "lib*",      "include",
                                            "share", "local", "*-linux-*", NULL};

/* Of two claims on the same path, the earlier wins. */
typedef enum {
    CLAIM_SYSTEM,
    CLAIM_HIDDEN,
    CLAIM_TOOLCHAIN,
    CLAIM_UNUSUAL,
} Claim;

typedef struct {
    char *path; /* with no link in it */
    Claim claim;
    bool shown;
} Region;

static void region_free(void *data) {
    g_free(((Region *)data)->path);
    g_free(data);
}

static bool is_within(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || !path[length]);
}

static void add_region(GPtrArray *regions, const char *path, Claim claim) {
    g_autofree char *real = realpath(path, NULL);
    if (!real || g_str_equal(real, "/"))
        return;
    Region region = {g_steal_pointer(&real), claim,
                     claim == CLAIM_SYSTEM || claim == CLAIM_TOOLCHAIN};
    g_ptr_array_add(regions, g_memdup2(&region, sizeof region));
}

/* An empty folder is not worth a mount in every box. */
static bool needs_hiding(const char *path, const char *name) {
    for (const char *const *usual = usual_folders; *usual; usual++)
        if (g_pattern_match_simple(*usual, name))
            return false;
    g_autoptr(DIR) listing = folder_list(AT_FDCWD, path);
    return listing ? folder_next(listing) != NULL : !g_file_test(path, G_FILE_TEST_IS_SYMLINK);
}

static void add_unusual_folders(GPtrArray *regions, const char *prefix) {
    g_autoptr(DIR) listing = folder_list(AT_FDCWD, prefix);
    for (const struct dirent *entry; (entry = folder_next(listing));) {
        g_autofree char *path = g_build_filename(prefix, entry->d_name, NULL);
        if (needs_hiding(path, entry->d_name))
            add_region(regions, path, CLAIM_UNUSUAL);
    }
}

/* Outer before inner. */
static int compare_regions(const void *a, const void *b) {
    const Region *left = *(Region *const *)a, *right = *(Region *const *)b;
    int order = strcmp(left->path, right->path);
    return order ? order : (int)left->claim - (int)right->claim;
}

static bool changes_the_view(const GPtrArray *kept, const Region *region) {
    const Region *around = NULL;
    FOR_EACH (Region, other, kept)
        if (is_within(region->path, other->path))
            around = other;
    return region->shown != (around && around->shown);
}

static GPtrArray *plan_regions(const GPtrArray *exposed, const GPtrArray *hidden) {
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(region_free);
    for (const char *const *path = system_paths; *path; path++)
        add_region(all, *path, CLAIM_SYSTEM);
    for (const char *const *prefix = system_prefixes; *prefix; prefix++)
        add_unusual_folders(all, *prefix);
    FOR_EACH (char, path, exposed)
        add_region(all, path, CLAIM_TOOLCHAIN);
    FOR_EACH (char, path, hidden)
        add_region(all, path, CLAIM_HIDDEN);
    g_ptr_array_sort(all, compare_regions);
    GPtrArray *kept = g_ptr_array_new_with_free_func(region_free);
    const char *previous = "";
    FOR_EACH (Region, region, all) {
        if (!g_str_equal(region->path, previous) && changes_the_view(kept, region))
            g_ptr_array_add(kept,
                            g_memdup2(&(Region){g_strdup(region->path), .shown = region->shown},
                                      sizeof(Region)));
        previous = region->path;
    }
    return kept;
}

/* Makes every name on the way from `path` to its file lead there in the box too. */
static void add_links(GStrvBuilder *steps, const char *path) {
    g_autofree char *real = realpath(path, NULL);
    g_autofree char *hop = g_canonicalize_filename(path, NULL);
    for (int i = 0; real && i < MOST_LINK_HOPS && !g_str_equal(hop, real); i++) {
        g_strv_builder_add_many(steps, "link", hop, real, NULL);
        g_autofree char *target = g_file_read_link(hop, NULL);
        if (!target)
            break;
        g_autofree char *folder = g_path_get_dirname(hop);
        g_free(hop);
        hop = g_canonicalize_filename(target, folder);
    }
}

GStrv view_plan_mounts(const GPtrArray *exposed, const GPtrArray *hidden) {
    g_autoptr(GStrvBuilder) steps = g_strv_builder_new();
    g_autoptr(GPtrArray) regions = plan_regions(exposed, hidden);
    FOR_EACH (Region, region, regions)
        g_strv_builder_add_many(steps, region->shown ? "bind" : "mask", region->path, NULL);
    /* The kernel lets a box mount its own /proc only over a view that already has one. */
    g_strv_builder_add_many(steps, "bind", "/proc", NULL);
    for (const char *const *path = system_paths; *path; path++)
        add_links(steps, *path);
    FOR_EACH (char, path, exposed)
        add_links(steps, path);
    for (size_t i = 0; i < G_N_ELEMENTS(standard_links); i++)
        g_strv_builder_add_many(steps, "link", standard_links[i][0], standard_links[i][1], NULL);
    return g_strv_builder_end(steps);
}

/* A folder with something hidden beneath it is allowed entry by entry. */
static void allow_around_hidden(GStrvBuilder *paths, const char *path, const GPtrArray *regions) {
    bool holds_hidden = false;
    FOR_EACH (Region, region, regions) {
        if (!region->shown && g_str_equal(region->path, path))
            return;
        holds_hidden |= !region->shown && is_within(region->path, path);
    }
    if (!holds_hidden) {
        g_strv_builder_add(paths, path);
        return;
    }
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *child = g_build_filename(path, name, NULL);
        if (!g_file_test(child, G_FILE_TEST_IS_SYMLINK))
            allow_around_hidden(paths, child, regions);
    }
}

GStrv view_plan_readable(const GPtrArray *exposed, const GPtrArray *hidden) {
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    g_autoptr(GPtrArray) regions = plan_regions(exposed, hidden);
    FOR_EACH (Region, region, regions)
        if (region->shown)
            allow_around_hidden(paths, region->path, regions);
    g_strv_builder_addv(paths, (const char **)landlock_extras);
    return g_strv_builder_end(paths);
}
