#include "sandbox/process_tree.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#include "base/fd.h"
#include "base/folder.h"

/* Fields of /proc/PID/stat, counted from the state. */
enum {
    USER_TIME = 11,
    SYSTEM_TIME,
    CHILD_USER_TIME,
    CHILD_SYSTEM_TIME,
    RESIDENT_PAGES = 21
};

typedef struct {
    GArray *threads; /* each has a folder in /proc, though only processes are listed there */
    GArray *processes;
} Tree;

static void tree_clear(Tree *tree) {
    g_array_unref(tree->threads);
    g_array_unref(tree->processes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tree, tree_clear)

typedef struct {
    char text[64];
} ProcPath;

static ProcPath proc_path(pid_t process, const char *name) {
    ProcPath path;
    g_snprintf(path.text, sizeof path.text, "/proc/%d/%s", process, name);
    return path;
}

static void add_family(Tree *tree, pid_t process, bool count_threads) {
    g_autoptr(DIR) threads = folder_list(AT_FDCWD, proc_path(process, "task").text);
    for (const struct dirent *entry; (entry = folder_next(threads));) {
        pid_t id = (pid_t)g_ascii_strtoll(entry->d_name, NULL, 10);
        if (count_threads)
            g_array_append_val(tree->threads, id);
        char name[32], children[4096];
        g_snprintf(name, sizeof name, "%d/children", id);
        (void)folder_read(dirfd(threads), name, children, sizeof children);
        for (char *at = children, *end; (id = (pid_t)g_ascii_strtoll(at, &end, 10)) && *end;
             at = end)
            g_array_append_val(tree->processes, id);
    }
}

/* Stops once there are too many tasks, so a fork bomb cannot keep it busy. */
static Tree walk(pid_t init, const Limits *limits) {
    Tree tree = {g_array_new(false, false, sizeof(pid_t)),
                 g_array_new(false, false, sizeof(pid_t))};
    add_family(&tree, init, false);
    for (unsigned i = 0; i < tree.processes->len && tree.threads->len <= limits->tasks; i++)
        add_family(&tree, g_array_index(tree.processes, pid_t, i), true);
    return tree;
}

typedef struct {
    int64_t field[RESIDENT_PAGES + 1];
} Stat;

static Stat read_stat(pid_t process) {
    Stat stat = {0};
    char text[1024];
    (void)folder_read(AT_FDCWD, proc_path(process, "stat").text, text, sizeof text);
    /* The name in brackets is the program's to choose. */
    char *at = strrchr(text, ')');
    if (at && strlen(at) > strlen(") S"))
        at += strlen(") S");
    for (int i = 1; at && i <= RESIDENT_PAGES; i++)
        stat.field[i] = g_ascii_strtoll(at, &at, 10);
    return stat;
}

/* Slower than resident sizes, but counts a page that forked processes share only once. */
static int64_t proportional_kb(const Tree *tree) {
    int64_t total = 0;
    for (unsigned i = 0; i < tree->processes->len; i++) {
        pid_t process = g_array_index(tree->processes, pid_t, i);
        int64_t kb = folder_read_number(AT_FDCWD, proc_path(process, "smaps_rollup").text, "Pss:");
        total += kb >= 0 ? kb : read_stat(process).field[RESIDENT_PAGES] * (getpagesize() / 1024);
    }
    return total;
}

/* A process whose first thread has exited shows no memory; its other threads still do. */
static int64_t resident_kb(const Tree *tree, int64_t pages_of_processes) {
    int64_t pages = pages_of_processes;
    for (unsigned i = 0; tree->threads->len > tree->processes->len && i < tree->threads->len; i++)
        pages = MAX(pages, read_stat(g_array_index(tree->threads, pid_t, i)).field[RESIDENT_PAGES]);
    return pages * (getpagesize() / 1024);
}

void process_tree_measure(pid_t init, const Limits *limits, Usage *usage) {
    /* Parents are read before their children, so one that is reaped meanwhile is not counted twice.
     */
    Stat reaped = read_stat(init);
    int64_t ticks = reaped.field[CHILD_USER_TIME] + reaped.field[CHILD_SYSTEM_TIME], pages = 0;
    g_auto(Tree) tree = walk(init, limits);
    for (unsigned i = 0; i < tree.processes->len; i++) {
        Stat stat = read_stat(g_array_index(tree.processes, pid_t, i));
        for (int field = USER_TIME; field <= CHILD_SYSTEM_TIME; field++)
            ticks += stat.field[field];
        pages += stat.field[RESIDENT_PAGES];
    }
    int64_t kb = resident_kb(&tree, pages);
    if (kb > limits->memory_kb && tree.processes->len > 1)
        kb = MAX(proportional_kb(&tree), resident_kb(&tree, 0));
    usage->cpu_us = MAX(usage->cpu_us, ticks * G_USEC_PER_SEC / sysconf(_SC_CLK_TCK));
    usage->peak_kb = MAX(usage->peak_kb, kb);
    usage->out_of_memory |= kb > limits->memory_kb;
    usage->out_of_tasks |= tree.threads->len > limits->tasks;
}

int64_t process_tree_unlinked_kb(pid_t init, const Limits *limits) {
    g_auto(Tree) tree = walk(init, limits);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    int64_t kb = 0;
    for (unsigned i = 0; i < tree.processes->len; i++) {
        pid_t process = g_array_index(tree.processes, pid_t, i);
        g_autoptr(DIR) fds = folder_list(AT_FDCWD, proc_path(process, "fd").text);
        for (const struct dirent *entry; (entry = folder_next(fds));) {
            struct stat file;
            /* The run's input is such a file too, and is told by its mode. */
            if (fstatat(dirfd(fds), entry->d_name, &file, 0) == 0 && S_ISREG(file.st_mode) &&
                file.st_nlink == 0 && file.st_mode != (S_IFREG | 0777) &&
                g_hash_table_add(seen, GSIZE_TO_POINTER(file.st_ino)))
                kb += file.st_blocks / 2;
        }
    }
    return kb;
}

int64_t process_tree_starved_us(pid_t init, const Limits *limits) {
    g_auto(Tree) tree = walk(init, limits);
    int64_t longest_ns = 0;
    for (unsigned i = 0; i < tree.threads->len; i++) {
        char text[128];
        (void)folder_read(AT_FDCWD,
                          proc_path(g_array_index(tree.threads, pid_t, i), "schedstat").text, text,
                          sizeof text);
        const char *waited = strchr(text, ' ');
        longest_ns = MAX(longest_ns, waited ? g_ascii_strtoll(waited, NULL, 10) : 0);
    }
    return longest_ns / 1000;
}
