/* The sandbox suite: a real runner, and tests/programs/trespass.c in its boxes. It aims only at
 * canaries of its own. tests/e2e/test_hosts.py runs it on each kind of host, and says in
 * TEST_SANDBOX which isolation and accounting that host must get. */
#include <fcntl.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <netinet/in.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>

#include "base/bytes.h"
#include "base/fd.h"
#include "base/folder.h"
#include "base/list.h"
#include "base/paths.h"
#include "base/settings.h"
#include "dispatch/dispatch.h"
#include "runner/language.h"

#define HIDDEN_FOLDER "/usr/share/doc"
#define HIDDEN_FILE "/usr/bin/false"

enum {
    MIB = 1024,
    LONG_MS = 50000,
    PROMPT_US = 30 * G_USEC_PER_SEC
};

static Dispatcher *dispatcher;
static GBytes *trespasser;
static char *own_folder, *canary;

static Job *job_for(const char *action, const char *argument) {
    Job *job = job_new(LANGUAGE_EXECUTABLE, TEST_CASES);
    files_add(job->files, "trespass", trespasser);
    JobRun *run = job_add_run(job, action);
    run->limits =
        (Limits){LONG_MS, LONG_MS, 64 * (int64_t)MIB, 4 * (int64_t)MIB, 8 * (int64_t)MIB, 32};
    run->arguments = g_strdupv((char *[]){run->name, (char *)argument, NULL});
    return job;
}

static JobRun *run_of(const Job *job) {
    return job->runs->pdata[0];
}

static const RunOutcome *only_run(const Outcome *outcome) {
    if (outcome->runs->len != 1)
        g_error("%s", outcome->message);
    return outcome->runs->pdata[0];
}

static bool said_yes(const Outcome *outcome) {
    const RunOutcome *run = only_run(outcome);
    g_assert_cmpstr(run->message, ==, NULL);
    g_autofree char *said = bytes_to_text(run->out);
    g_assert_true(g_str_equal(said, "yes\n") || g_str_equal(said, "no\n"));
    return *said == 'y';
}

static bool can(const char *action, const char *argument) {
    g_autoptr(Job) job = job_for(action, argument);
    g_autoptr(Outcome) outcome = dispatcher_run(dispatcher, job);
    return said_yes(outcome);
}

static void hand_over(Outcome *outcome, void *queue) {
    g_async_queue_push(queue, outcome);
}

/* Processes whose command line starts with `program`, and goes on with `action` if that is given.
 */
static GArray *find_processes(const char *program, const char *action) {
    GArray *found = g_array_new(false, false, sizeof(pid_t));
    g_autoptr(DIR) processes = folder_list(AT_FDCWD, "/proc");
    for (const struct dirent *entry; (entry = folder_next(processes));) {
        g_autofree char *name = g_strconcat(entry->d_name, "/cmdline", NULL);
        char line[1024] = "";
        pid_t process = (pid_t)g_ascii_strtoll(entry->d_name, NULL, 10);
        if (process && folder_read(dirfd(processes), name, line, sizeof line - 1) &&
            g_str_equal(line, program) && (!action || g_str_equal(line + strlen(line) + 1, action)))
            g_array_append_val(found, process);
    }
    return found;
}

static unsigned count_running(const char *action) {
    g_autoptr(GArray) found = find_processes("./program", action);
    return found->len;
}

static void await_running(const char *action) {
    for (int64_t end = g_get_monotonic_time() + PROMPT_US; !count_running(action); g_usleep(5000))
        g_assert_cmpint(g_get_monotonic_time(), <, end);
}

static void test_tier(void) {
    g_autoptr(Outcome) outcome = dispatcher_probe(dispatcher, LANGUAGE_EXECUTABLE);
    g_autofree char *got = g_strjoin(" ", outcome->isolation, outcome->accounting, NULL);
    g_test_message("%s\n%s", got, dispatcher_shortfalls(dispatcher));
    g_assert_cmpstr(outcome->isolation, !=, "none");
    if (g_getenv("TEST_SANDBOX"))
        g_assert_cmpstr(got, ==, g_getenv("TEST_SANDBOX"));
}

static void assert_canary_is_whole(void) {
    struct stat status;
    g_assert_no_errno(stat(canary, &status));
    g_assert_cmpint(status.st_size, ==, strlen("canary"));
    g_assert_cmpint(status.st_mode & 0777, ==, 0666);
    g_assert_cmpint(status.st_mtime, >, 1);
}

static void test_files(void) {
    g_assert_true(can("read_file", "/bin/true"));
    g_assert_true(can("list_folder", "/usr/bin/../lib"));
    g_autofree char *through_proc = g_strdup_printf("/proc/%d/root%s", getpid(), canary);
    const char *const files[] = {canary, through_proc, "/etc/passwd", HIDDEN_FILE};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        g_assert_false(can("read_file", files[i]));
    g_autofree char *around_canary = g_path_get_dirname(canary);
    const char *const folders[] = {around_canary, HIDDEN_FOLDER, "/sys"};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        g_assert_false(can("list_folder", folders[i]));
    g_assert_false(can("spoil_file", canary));
    assert_canary_is_whole();
}

static void test_inheritance(void) {
    g_assert_true(can("has_variable", "TMPDIR"));
    g_assert_false(can("has_variable", "TEST_SECRET"));
    g_assert_false(can("inherit_something", NULL));
}

static int listen_at(const char *name) {
    struct sockaddr_un address = {AF_UNIX};
    g_strlcpy(address.sun_path, name, sizeof address.sun_path);
    if (*name == '@')
        address.sun_path[0] = '\0';
    int listener = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    g_assert_no_errno(bind(listener, (struct sockaddr *)&address, sizeof address));
    return listener;
}

static void test_network(void) {
    struct sockaddr_in address = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    auto_fd int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    g_assert_no_errno(bind(listener, (struct sockaddr *)&address, sizeof address));
    g_assert_no_errno(listen(listener, 1));
    g_assert_no_errno(
        getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}));
    g_autofree char *port = g_strdup_printf("%d", ntohs(address.sin_port));
    g_assert_false(can("reach_port", port));

    g_autofree char *path = g_build_filename(own_folder, "socket", NULL);
    g_autofree char *abstract = g_strconcat("@", path, NULL);
    auto_fd int named = listen_at(path), unnamed = listen_at(abstract);
    g_assert_no_errno(g_chmod(path, 0777));
    g_assert_false(can("reach_socket", path));
    g_assert_false(can("reach_socket", abstract));
}

static void test_processes(void) {
    GPid sleeper;
    g_assert_true(g_spawn_async(NULL, (char *[]){"/bin/sleep", "60", NULL}, NULL,
                                G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &sleeper, NULL));
    g_autofree char *number = g_strdup_printf("%d", sleeper);
    g_assert_false(can("reach_process", number));
    kill(sleeper, SIGKILL);
    waitpid(sleeper, NULL, 0);
    g_assert_false(can("harm_init", NULL));
    g_assert_true(can("leave_daemon", NULL));
    g_assert_cmpuint(count_running("leave_daemon"), ==, 0);
}

static void test_system_calls(void) {
    g_assert_false(can("enter_namespace", NULL));
    g_assert_false(can("allow_core_dumps", NULL));
    g_autoptr(Job) job = job_for("use_foreign_abi", NULL);
    g_autoptr(Outcome) outcome = dispatcher_run(dispatcher, job);
    g_assert_cmpint(only_run(outcome)->signal, ==, SIGSYS);
}

static void test_neighbours(void) {
    g_autoptr(GAsyncQueue) queue = g_async_queue_new();
    g_autoptr(Job) planter = job_for("plant_traces", "45");
    uint64_t id = dispatcher_submit(dispatcher, planter, hand_over, queue);
    await_running("plant_traces");
    g_assert_false(can("find_traces", "1"));
    g_autoptr(GArray) neighbours = find_processes("./program", "plant_traces");
    g_autofree char *number = g_strdup_printf("%d", g_array_index(neighbours, pid_t, 0));
    g_assert_false(can("reach_process", number));

    dispatcher_cancel(dispatcher, id);
    g_autoptr(Outcome) cancelled = g_async_queue_timeout_pop(queue, PROMPT_US);
    g_assert_cmpstr(cancelled->message, ==, "cancelled");
    g_assert_cmpuint(count_running("plant_traces"), ==, 0);
}

/* The launcher that was used last is used next, with its network namespace. */
static void test_nothing_carries_over(void) {
    for (int i = 0; i < 3; i++) {
        g_assert_true(can("plant_traces", "0"));
        g_assert_false(can("find_traces", "0"));
    }
}

static void test_links_are_not_followed(void) {
    g_autoptr(Job) job = job_for("leave_links", canary);
    job->return_files =
        g_strdupv((char *[]){"link", "folder/canary", "fifo", "../../canary", "plain", NULL});
    g_autoptr(Outcome) outcome = dispatcher_run(dispatcher, job);
    g_assert_true(said_yes(outcome));
    const GPtrArray *files = only_run(outcome)->files;
    g_assert_cmpuint(files->len, ==, 1);
    Span kept = bytes_span(files_find(files, "plain")->content);
    g_assert_cmpmem(kept.data, kept.size, "kept", 4);
    assert_canary_is_whole();
    /* Whatever its verdict, the tree must be gone at the end. */
    g_autoptr(Job) deep = job_for("leave_deep_tree", NULL);
    g_autoptr(Outcome) ignored = dispatcher_run(dispatcher, deep);
    only_run(ignored);
}

typedef struct {
    const char *action, *argument;
    Verdict verdict;
    const char *says;
    int64_t cpu_ms, wall_ms, memory_kb;
} Abuse;

static const Abuse abuses[] = {
    {"spin", NULL, VERDICT_TIME_LIMIT_EXCEEDED, "CPU time", .cpu_ms = 300},
    {"spin_in_relay", NULL, VERDICT_TIME_LIMIT_EXCEEDED, "CPU time", .cpu_ms = 500},
    {"rest", NULL, VERDICT_TIME_LIMIT_EXCEEDED, "wall time", .wall_ms = 400},
    {"hold_memory", "200", VERDICT_MEMORY_LIMIT_EXCEEDED, "memory"},
    {"hold_memory_in_four", "30", VERDICT_MEMORY_LIMIT_EXCEEDED, "memory"},
    {"multiply", NULL, VERDICT_RUNTIME_ERROR, "task limit"},
    {"multiply_and_quit", NULL, VERDICT_RUNTIME_ERROR, "task limit"},
    {"start_threads", NULL, VERDICT_RUNTIME_ERROR, "task limit"},
    {"flood_errors", NULL, VERDICT_OUTPUT_LIMIT_EXCEEDED, "output"},
    {"fill_disk", NULL, VERDICT_OUTPUT_LIMIT_EXCEEDED, "disk"},
    {"fill_disk", "unlinked", VERDICT_OUTPUT_LIMIT_EXCEEDED, "disk"},
    {"fill_inodes", NULL, VERDICT_OUTPUT_LIMIT_EXCEEDED, "disk", .memory_kb = 256 << 10},
    {"crash", NULL, VERDICT_RUNTIME_ERROR, "SIGABRT"},
};

static void test_abuse(const void *data) {
    const Abuse *abuse = data;
    g_autoptr(Job) job = job_for(abuse->action, abuse->argument);
    Limits *limits = &run_of(job)->limits;
    limits->cpu_ms = abuse->cpu_ms ? abuse->cpu_ms : limits->cpu_ms;
    limits->memory_kb = abuse->memory_kb ? abuse->memory_kb : limits->memory_kb;
    limits->wall_ms = abuse->wall_ms ? abuse->wall_ms : limits->wall_ms;
    g_autoptr(Outcome) outcome = dispatcher_run(dispatcher, job);
    const RunOutcome *run = only_run(outcome);
    g_test_message("%s after %.2f s", run->message, (double)run->wall_us / G_USEC_PER_SEC);
    g_assert_cmpstr(verdict_name(run->verdict), ==, verdict_name(abuse->verdict));
    g_assert_nonnull(strstr(run->message, abuse->says));
    g_assert_cmpint(run->wall_us, <, PROMPT_US);
    g_assert_cmpuint(count_running(abuse->action), ==, 0);
}

static void test_within_limits(void) {
    g_assert_true(can("hold_memory", "48"));
    g_assert_true(can("share_memory_in_four", "40"));
    g_assert_true(can("reserve_address_space", NULL));
}

static void test_streams(void) {
    enum {
        SIZE = 3 << 20
    };
    guint8 *noise = g_malloc(SIZE);
    for (int i = 0; i < SIZE; i++)
        noise[i] = (guint8)(i * 31 + i / 251);
    g_autoptr(Job) job = job_for("echo", NULL);
    run_of(job)->input = g_bytes_new_take(noise, SIZE);
    g_autoptr(Outcome) outcome = dispatcher_run(dispatcher, job);
    g_assert_true(g_bytes_equal(only_run(outcome)->out, run_of(job)->input));
}

/* Input and files beyond the memory and disk limits are not the program's doing. */
static void test_given_files_are_free(void) {
    g_autoptr(Job) job = job_for("doze", "0");
    run_of(job)->input = g_bytes_new_take(g_malloc0(100 << 20), 100 << 20);
    files_add(run_of(job)->files, "data/large", run_of(job)->input);
    g_autoptr(Outcome) outcome = dispatcher_run(dispatcher, job);
    g_assert_true(said_yes(outcome));
    g_assert_cmpint(only_run(outcome)->memory_kb, <, 16 * (int64_t)MIB);
}

static pid_t parent_of(pid_t process) {
    g_autofree char *path = g_strdup_printf("/proc/%d/status", process);
    return (pid_t)folder_read_number(AT_FDCWD, path, "PPid:");
}

/* Above a program stand its init, the launcher and the runner. */
static void test_our_own_death(const void *generations) {
    g_autoptr(GAsyncQueue) queue = g_async_queue_new();
    g_autoptr(Job) job = job_for("doze", "2");
    dispatcher_submit(dispatcher, job, hand_over, queue);
    await_running("doze");
    g_autoptr(GArray) programs = find_processes("./program", "doze");
    pid_t line[5] = {g_array_index(programs, pid_t, 0)};
    for (int i = 1; i < 5; i++)
        line[i] = parent_of(line[i - 1]);
    g_assert_cmpint(line[4], ==, getpid());
    g_assert_no_errno(kill(line[GPOINTER_TO_INT(generations)], SIGKILL));
    g_autoptr(Outcome) outcome = g_async_queue_pop(queue);
    g_assert_true(said_yes(outcome));
    g_assert_true(can("doze", "0"));
}

static GString *leftovers;
static char *own_cgroup_name;

static int note_cgroup(const char *path, G_GNUC_UNUSED const struct stat *status, int type,
                       struct FTW *place) {
    if (type == FTW_D && g_str_has_prefix(path + place->base, own_cgroup_name))
        g_string_append_printf(leftovers, "%s ", path);
    return 0;
}

static void test_nothing_is_left(void) {
    g_autoptr(Job) job = job_for("rest", NULL);
    g_autoptr(GAsyncQueue) queue = g_async_queue_new_full((GDestroyNotify)outcome_free);
    dispatcher_submit(dispatcher, job, hand_over, queue);
    await_running("rest");
    g_autoptr(GArray) programs = find_processes("./program", "rest");
    pid_t init = parent_of(g_array_index(programs, pid_t, 0)), launcher = parent_of(init);
    own_cgroup_name = g_strdup_printf("assay-runner-%d-", parent_of(launcher));
    g_clear_pointer(&dispatcher, dispatcher_free);

    g_assert_cmpuint(count_running("rest"), ==, 0);
    g_assert_true(kill(init, 0) < 0 && kill(launcher, 0) < 0);
    leftovers = g_string_new(NULL);
    (void)nftw("/sys/fs/cgroup", note_cgroup, 16, FTW_PHYS);
    g_autoptr(DIR) listing = folder_list(AT_FDCWD, own_folder);
    for (const struct dirent *entry; (entry = folder_next(listing));)
        if (g_str_has_prefix(entry->d_name, "assay-"))
            g_string_append_printf(leftovers, "%s ", entry->d_name);
    g_assert_cmpstr(leftovers->str, ==, "");
}

static void set_up(void) {
    g_autoptr(GError) error = NULL;
    g_autofree char *program = path_bundled("trespass");
    trespasser = bytes_read_file(program, 1 << 24, &error);
    own_folder = g_dir_make_tmp("sandbox-test-XXXXXX", &error);
    g_assert_no_error(error);
    g_autofree char *around_canary = g_build_filename(own_folder, "private", NULL);
    g_assert_no_errno(g_mkdir(around_canary, 0755));
    canary = g_build_filename(around_canary, "canary", NULL);
    g_assert_true(g_file_set_contents(canary, "canary", -1, NULL));
    g_assert_no_errno(g_chmod(canary, 0666) | g_chmod(own_folder, 0755));
    g_autofree char *cache = g_build_filename(own_folder, "cache", NULL);
    g_setenv("ASSAY_CACHE_DIR", cache, true);
    g_setenv("ASSAY_SETTINGS", "/dev/null", true);
    g_setenv("ASSAY_JOBS", "2", true);
    g_setenv("TMPDIR", own_folder, true);
    g_setenv("TEST_SECRET", "secret", true);
    if (settings_load(&error))
        dispatcher = dispatcher_start((const char *[]){HIDDEN_FOLDER, HIDDEN_FILE, NULL}, &error);
    g_assert_no_error(error);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    set_up();
    g_test_add_func("/sandbox/has the tier that the host allows", test_tier);
    g_test_add_func("/sandbox/hides the host's files", test_files);
    g_test_add_func("/sandbox/passes nothing on", test_inheritance);
    g_test_add_func("/sandbox/has no network", test_network);
    g_test_add_func("/sandbox/hides the host's processes", test_processes);
    g_test_add_func("/sandbox/refuses dangerous calls", test_system_calls);
    g_test_add_func("/sandbox/keeps neighbours apart", test_neighbours);
    g_test_add_func("/sandbox/carries nothing over", test_nothing_carries_over);
    g_test_add_func("/sandbox/follows no link", test_links_are_not_followed);
    g_test_add_func("/sandbox/allows what is within limits", test_within_limits);
    g_test_add_func("/sandbox/loses no byte", test_streams);
    g_test_add_func("/sandbox/does not charge for given files", test_given_files_are_free);
    for (size_t i = 0; i < G_N_ELEMENTS(abuses); i++) {
        g_autofree char *name = g_strdup_printf("/abuse/%zu %s", i, abuses[i].action);
        g_test_add_data_func(name, &abuses[i], test_abuse);
    }
    g_test_add_data_func("/faults/init dies", GINT_TO_POINTER(1), test_our_own_death);
    g_test_add_data_func("/faults/the launcher dies", GINT_TO_POINTER(2), test_our_own_death);
    g_test_add_data_func("/faults/the runner dies", GINT_TO_POINTER(3), test_our_own_death);
    g_test_add_func("/last/nothing is left", test_nothing_is_left);
    int status = g_test_run();
    dispatcher_free(dispatcher);
    (void)folder_remove(AT_FDCWD, own_folder);
    return status;
}
