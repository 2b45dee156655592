/* Finds Node, and says how to start it. */
#include "runner/languages/node.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/settings.h"

enum {
    OLDEST_MAJOR = 18,
    OLDEST_WITH_SNAPSHOTS = 20,
    MOST_SEMI_SPACE_MIB = 64,
    MOST_STACK_MIB = 128,
};

static bool expose_libraries(Toolchain *toolchain, GError **error) {
    g_autoptr(GString) folders = g_string_new(toolchain->libraries);
    g_string_append(folders, "/node_modules");
    g_auto(GStrv) paths = setting_list("node-libraries");
    for (char **path = paths; *path; path++) {
        g_autofree char *real = realpath(*path, NULL);
        if (!real)
            return fail_errno(error, ERROR_UNAVAILABLE, "--node-libraries: %s", *path);
        toolchain_expose(toolchain, real);
        g_string_append_printf(folders, ":%s", real);
    }
    toolchain_setenv(toolchain, "NODE_PATH", folders->str);
    return true;
}

/* The program may be a version manager's shim, so Node is asked where it really is. */
bool node_locate(Toolchain *toolchain, GError **error) {
    g_autofree char *found = toolchain_find("node", error);
    const char *argv[] = {found, "-p", "process.versions.node + ' ' + process.execPath", NULL};
    g_autofree char *answer = found ? toolchain_ask(argv, error) : NULL;
    if (!answer)
        return false;
    g_auto(GStrv) parts = g_strsplit(answer, " ", 2);
    if (g_strv_length(parts) != 2 || g_ascii_strtoll(parts[0], NULL, 10) < OLDEST_MAJOR)
        return fail(error, ERROR_UNAVAILABLE, "%s is not Node.js %d or later; set --node to one",
                    found, OLDEST_MAJOR);
    const char *node = parts[1];
    toolchain->version = g_strconcat("Node.js ", parts[0], NULL);
    toolchain_remember(toolchain, "node", node);
    toolchain_remember(toolchain, "release", parts[0]);
    toolchain_depend(toolchain, node);
    toolchain_expose(toolchain, node);
    g_ptr_array_add(toolchain->search_path, g_path_get_dirname(node));

    /* conda's build links to the shared libraries of its prefix. */
    g_autofree char *conda = g_canonicalize_filename("../../conda-meta", node);
    g_autofree char *shared = g_canonicalize_filename("../../lib", node);
    if (g_file_test(conda, G_FILE_TEST_IS_DIR))
        toolchain_expose(toolchain, shared);
    return expose_libraries(toolchain, error);
}

/* The old generation may be as large as the whole limit, so that the limit ends a program that
 * needs more, and Node does not abort it. */
static void add_node(Command *command, const Toolchain *toolchain, long memory_mib) {
    command_add(command, toolchain_fact(toolchain, "node"), NULL);
    command_add_format(command, "--max-old-space-size=%ld", memory_mib);
    command_add_format(command, "--max-semi-space-size=%ld",
                       CLAMP(memory_mib / 16, 1, MOST_SEMI_SPACE_MIB));
    /* Endless recursion must overflow the stack well before it reaches the memory limit. */
    command_add_format(command, "--stack-size=%ld", MIN(memory_mib / 4, MOST_STACK_MIB) * 1024);
    command_add(command, "--v8-pool-size=1", "--no-rehash-snapshot", "--experimental-vm-modules",
                "--test-reporter=dot", NULL);
}

/* A snapshot holds the harness and the modules that it needs. It fits only the flags that it was
 * made with, so its folder is named KIND-MEBIBYTES. */
static bool build_snapshot(const Toolchain *toolchain, const char *folder, GError **error) {
    g_autofree char *name = g_path_get_basename(folder);
    g_auto(GStrv) parts = g_strsplit(name, "-", 2);
    g_auto(Command) node = {0};
    command_init(&node);
    add_node(&node, toolchain, strtol(parts[1], NULL, 10));
    command_add(&node, "--snapshot-blob=snapshot.blob", "--build-snapshot", NULL);
    command_add_format(&node, "%s/snapshot.js", toolchain->harness);
    command_add(&node, parts[0], NULL);
    const char *plain[] = {"NODE_OPTIONS=", NULL};
    return toolchain_run(toolchain, (const char *const *)node.argv->pdata, plain, folder, NULL,
                         error);
}

static bool add_snapshot(Command *command, const Toolchain *toolchain, const char *kind,
                         long memory_mib, GError **error) {
    if (strtol(toolchain_fact(toolchain, "release"), NULL, 10) < OLDEST_WITH_SNAPSHOTS)
        return true;
    g_autofree char *name = g_strdup_printf("%s-%ld", kind, memory_mib);
    g_autofree char *title =
        g_strdup_printf("preparing %s (%s, %ld MiB)", toolchain->language->title, kind, memory_mib);
    const char *folder = toolchain_cached(toolchain, name, title, build_snapshot, error);
    if (folder)
        command_add_format(command, "--snapshot-blob=%s/snapshot.blob", folder);
    return folder != NULL;
}

bool node_command(Task *task, const Limits *limits, Command *command, GError **error) {
    const char *kind = test_kind_name(task->job->kind);
    long memory_mib = limits->memory_kb / 1024;
    command->start = START_AHEAD;
    add_node(command, task->toolchain, memory_mib);
    if (!add_snapshot(command, task->toolchain, kind, memory_mib, error))
        return false;
    command_add_format(command, "%s/main.js", task->toolchain->harness);
    command_add(command, kind, NULL);
    /* Reading the snapshot is mostly page faults. Huge pages avoid them, but would add to the
     * memory figure, which matters in cases. */
    if (task->job->kind != TEST_CASES)
        command_setenv(command,
                       "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:"
                       "glibc.malloc.mmap_threshold=8388608:glibc.malloc.trim_threshold=16777216");
    return true;
}
