#include "sandbox/box.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "base/bytes.h"
#include "base/error.h"
#include "base/fd.h"
#include "base/folder.h"

static bool make_real_scratch(Box *box, GError **error) {
    const Launcher *launcher = box->launcher;
    uid_t uid = launcher->uid;
    return (mkdir(launcher->scratch_path, 0700) == 0 &&
            (box->scratch = folder_open(AT_FDCWD, launcher->scratch_path)) >= 0 &&
            mkdirat(box->scratch, WORK_FOLDER, 0700) == 0 &&
            (!uid || (fchownat(box->scratch, WORK_FOLDER, uid, uid, 0) == 0 &&
                      fchown(box->scratch, uid, uid) == 0))) ||
           fail_errno(error, ERROR_UNAVAILABLE, "cannot make %s", launcher->scratch_path);
}

Box *box_open(Launcher *launcher, GError **error) {
    g_autoptr(Box) box = g_new0(Box, 1);
    *box = (Box){.launcher = launcher, .scratch = -1, .scratch_kb = SCRATCH_FIRST_KB, .feed = -1};
    for (int i = 0; i < STREAM_COUNT; i++) {
        box->streams[i] = -1;
        box->report.streams[i] = g_byte_array_new();
    }
    if ((box->input = memfd_create("input", MFD_CLOEXEC | MFD_ALLOW_SEALING)) < 0) {
        fail_errno(error, ERROR_UNAVAILABLE, "cannot make a file for the input");
        return NULL;
    }
    const Sandbox *sandbox = launcher->sandbox;
    Control ready;
    if (!launcher_expect(launcher, CONTROL_READY, &ready, error))
        return NULL;
    if (sandbox->tier == TIER_NAMESPACES)
        box->scratch = ready.fds[0];
    else if (!make_real_scratch(box, error))
        return NULL;
    return g_steal_pointer(&box);
}

void box_free(Box *box) {
    if (!box)
        return;
    Launcher *launcher = box->launcher;
    /* A box that never started leaves its init waiting, and perhaps holds files. */
    launcher->spent |= box->streams[STREAM_OUT] < 0 && !box->watched;
    (void)box_stop(box, NULL);
    if (launcher->cgroup && !launcher->spent)
        launcher->spent = !cgroup_renew(launcher->cgroup, NULL);
    if (launcher->sandbox->tier != TIER_NAMESPACES)
        launcher->spent |= !folder_remove(AT_FDCWD, launcher->scratch_path);
    fd_close(&box->scratch);
    fd_close(&box->input);
    fd_close(&box->feed);
    for (int i = 0; i < STREAM_COUNT; i++) {
        fd_close(&box->streams[i]);
        g_byte_array_unref(box->report.streams[i]);
    }
    g_free(box);
}

bool box_set_input(Box *box, GBytes *input, GError **error) {
    Span span = bytes_span(input);
    int seals = F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK | F_SEAL_SEAL;
    return ((!span.size || (fd_write_all(box->input, span.data, span.size) &&
                            lseek(box->input, 0, SEEK_SET) == 0)) &&
            fcntl(box->input, F_ADD_SEALS, seals) == 0) ||
           fail_errno(error, ERROR_UNAVAILABLE, "cannot store the input");
}

/* The far ends of a box's pipes, closed once they have been sent. */
typedef struct {
    int feed, streams[STREAM_COUNT];
} FarEnds;

static void far_ends_clear(FarEnds *far) {
    fd_close(&far->feed);
    for (int i = 0; i < STREAM_COUNT; i++)
        fd_close(&far->streams[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FarEnds, far_ends_clear)

/* Its mode lets a box with its own user id open it again, as /dev/stdout does. */
static bool make_pipe(int *near, int *far, bool far_writes) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0)
        return false;
    *far = ends[far_writes];
    *near = ends[!far_writes];
    return fcntl(*near, F_SETFL, O_NONBLOCK) == 0 && fchmod(*far, 0666) == 0;
}

static bool wire(Box *box, Wiring wiring, FarEnds *far, Control *message) {
    int stream_count = wiring == WIRING_HARNESS ? STREAM_COUNT : STREAM_RECORDS;
    for (int i = 0; i < stream_count; i++)
        if (!make_pipe(&box->streams[i], &far->streams[i], true))
            return false;
    if (wiring != WIRING_PLAIN && !make_pipe(&box->feed, &far->feed, false))
        return false;
    const int fds[] = {wiring == WIRING_PIPED ? far->feed : box->input, far->streams[STREAM_OUT],
                       far->streams[STREAM_ERR], far->feed, far->streams[STREAM_RECORDS]};
    memcpy(message->fds, fds, sizeof fds);
    ControlStart *start = &message->header.start;
    start->streams = wiring == WIRING_HARNESS ? 5 : 3;
    start->cgroups = box->launcher->cgroup
                         ? cgroup_doors(box->launcher->cgroup, message->fds + start->streams)
                         : 0;
    message->fd_count = start->streams + start->cgroups;
    return true;
}

static int append_strings(GString *text, const char *const *strings) {
    int count = 0;
    for (; strings && strings[count]; count++)
        g_string_append_len(text, strings[count], (gssize)strlen(strings[count]) + 1);
    return count;
}

static ControlStart describe(const Box *box, const BoxStart *start, GString *text) {
    const Launcher *launcher = box->launcher;
    bool namespaced = launcher->sandbox->tier == TIER_NAMESPACES;
    ControlStart description = {
        .uid = namespaced ? 0 : launcher->uid,
        .file_kb = start->limits->file_kb ? start->limits->file_kb : start->limits->disk_kb,
        .stack_kb = start->limits->stack_kb,
        .tasks = !box->launcher->cgroup && (namespaced || launcher->uid) ? start->limits->tasks : 0,
    };
    g_auto(GStrv) variables =
        start->argv ? launcher_environment(launcher, start->environment) : NULL;
    append_strings(text, (const char *[]){launcher->scratch_path, NULL});
    description.arguments = append_strings(text, start->argv);
    description.variables = append_strings(text, (const char *const *)variables);
    description.readable_paths =
        append_strings(text, (const char *const *)launcher->readable_paths);
    return description;
}

bool box_start(Box *box, const BoxStart *start, GError **error) {
    if (box->launcher->cgroup && !cgroup_limit(box->launcher->cgroup, start->limits, error))
        return false;
    g_autoptr(GString) text = g_string_new(NULL);
    ControlStart description = describe(box, start, text);
    int strings = description.arguments + description.variables + description.readable_paths;
    if (text->len > CONTROL_MOST_TEXT || strings + 3 > CONTROL_MOST_STRINGS)
        return fail(error, ERROR_INPUT, "the command line is too long");
    Control message = {{CONTROL_START, .start = description}, text->str, text->len};
    g_auto(FarEnds) far = {-1, {-1, -1, -1}};
    if (!wire(box, start->wiring, &far, &message)) {
        box->launcher->spent = true;
        return fail_errno(error, ERROR_UNAVAILABLE, "cannot make a pipe");
    }
    if (start->merges_streams)
        message.fds[STDERR_FILENO] = message.fds[STDOUT_FILENO];
    box->started_us = g_get_monotonic_time();
    box->running = launcher_send(box->launcher, &message, error);
    return box->running;
}

bool box_await_exit(Box *box, GError **error) {
    Control message;
    box->running = false;
    if (!launcher_expect(box->launcher, CONTROL_EXITED, &message, error))
        return false;
    const ControlExit *exit = &message.header.exit;
    box->report.exit_code = WIFEXITED(exit->status) ? WEXITSTATUS(exit->status) : -1;
    box->report.signal = WIFSIGNALED(exit->status) ? WTERMSIG(exit->status) : 0;
    box->usage.cpu_us = MAX(box->usage.cpu_us, exit->cpu_us);
    box->survivors = exit->survivors;
    box->usage.peak_kb = MAX(box->usage.peak_kb, exit->peak_kb);
    return true;
}

bool box_stop(Box *box, GError **error) {
    return !box->running ||
           (launcher_send(box->launcher, &(Control){.header.type = CONTROL_STOP}, error) &&
            box_await_exit(box, error));
}
