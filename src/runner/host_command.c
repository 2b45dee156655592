/* Trusted commands that run on the host: asking a tool about itself, and filling a cache. */
#include "runner/toolchain.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "base/bytes.h"
#include "base/error.h"
#include "base/fd.h"
#include "base/folder.h"
#include "base/list.h"
#include "base/paths.h"
#include "base/process.h"
#include "runner/disk_cache.h"

static GStrv assign(GStrv environment, const char *assignment) {
    g_auto(GStrv) parts = g_strsplit(assignment, "=", 2);
    return g_environ_setenv(environment, parts[0], parts[1], true);
}

/* The process group of each command that is running. A cache that is half built when the runner
 * stops is thrown away, so there is no reason to wait for its builder. */
static struct {
    GMutex lock;
    GSList *groups;
    bool interrupted;
} running;

static void kill_group(void *group, G_GNUC_UNUSED void *data) {
    kill(-GPOINTER_TO_INT(group), SIGKILL);
}

void toolchain_interrupt_all(void) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&running.lock);
    running.interrupted = true;
    g_slist_foreach(running.groups, kill_group, NULL);
}

static int await_command(pid_t child) {
    g_mutex_lock(&running.lock);
    running.groups = g_slist_prepend(running.groups, GINT_TO_POINTER(child));
    if (running.interrupted)
        kill_group(running.groups->data, NULL);
    g_mutex_unlock(&running.lock);
    /* It stays a zombie until it is off the list, so that its id is never another process's. */
    (void)TEMP_FAILURE_RETRY(waitid(P_PID, (id_t)child, &(siginfo_t){0}, WEXITED | WNOWAIT));
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&running.lock);
    running.groups = g_slist_remove(running.groups, GINT_TO_POINTER(child));
    int status = -1;
    (void)waitpid(child, &status, 0);
    return status;
}

static char *text_of(int fd) {
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, false, NULL);
    g_autoptr(GBytes) content = file ? g_mapped_file_get_bytes(file) : NULL;
    return bytes_to_text(content);
}

bool toolchain_run(const Toolchain *toolchain, const char *const *argv,
                   const char *const *environment, const char *folder, char **output,
                   GError **error) {
    g_auto(GStrv) variables = g_get_environ();
    FOR_EACH (char, assignment, toolchain ? toolchain->environment : NULL)
        variables = assign(variables, assignment);
    for (; environment && *environment; environment++)
        variables = assign(variables, *environment);
    auto_fd int out = memfd_create("stdout", MFD_CLOEXEC);
    auto_fd int err = memfd_create("stderr", MFD_CLOEXEC);
    if (out < 0 || err < 0)
        return fail_errno(error, ERROR_UNAVAILABLE, "cannot make a file for %s's output", argv[0]);
    const Spawn spawn = {(char *const *)argv, variables, (int[]){-1, out, err}, 3, folder};
    pid_t child = process_spawn(&spawn, error);
    if (child < 0)
        return false;
    if (await_command(child) != 0) {
        g_autofree char *said = text_of(lseek(err, 0, SEEK_END) > 0 ? err : out);
        return fail(error, ERROR_UNAVAILABLE, "%s failed: %.2000s", argv[0], g_strstrip(said));
    }
    if (output)
        *output = text_of(out);
    return true;
}

/* NULL for a script, whose answer depends on more than its own file. */
static char *answer_path(const char *const *argv) {
    char magic[5];
    if (!folder_read(AT_FDCWD, argv[0], magic, sizeof magic) || strcmp(magic, "\177ELF") != 0)
        return NULL;
    Digest digest;
    digest_init(&digest);
    digest_add_strings(&digest, (char *const *)argv);
    disk_cache_digest_file(&digest, argv[0]);
    g_autofree char *key = digest_finish(&digest);
    g_autofree char *name = g_build_filename("answers", key, NULL);
    return path_cached(name);
}

char *toolchain_ask(const char *const *argv, GError **error) {
    g_autofree char *path = answer_path(argv);
    char *answer = NULL;
    if (path && g_file_get_contents(path, &answer, NULL, NULL))
        return answer;
    if (!toolchain_run(NULL, argv, NULL, NULL, &answer, error))
        return NULL;
    g_strstrip(answer);
    g_autofree char *folder = path ? g_path_get_dirname(path) : NULL;
    if (folder && g_mkdir_with_parents(folder, 0755) == 0)
        (void)g_file_set_contents(path, answer, -1, NULL);
    return answer;
}
