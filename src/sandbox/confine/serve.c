/* A launcher's loop, and the init process of each box. */
#include "sandbox/confine/confine.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <time.h>

#include "base/fd.h"

enum {
    STACK_SIZE = 64 * 1024,
    BUSY_RETRIES = 200
};

/* The launcher sleeps while an init lives, so the two never touch this at once. */
static struct {
    Tier tier;
    jmp_buf caller;
    bool box_ended_well;
    const char *failed_step; /* of a program that could not start */
    int failed_errno;
    char text[CONTROL_MOST_TEXT];
    char *strings[CONTROL_MOST_STRINGS];
} shared;

static void send_or_exit(const Control *message) {
    if (!control_send(CONTROL_FD, message))
        _exit(0);
}

static char **unpack_list(char **text, char ***slot, int count) {
    char **list = *slot;
    for (int i = 0; i < count; i++, *text += strlen(*text) + 1)
        *(*slot)++ = *text;
    *(*slot)++ = NULL;
    return list;
}

static Launch unpack(const Control *message) {
    const ControlStart *start = &message->header.start;
    Launch launch = {message, shared.tier, message->text};
    char *text = message->text + strlen(message->text) + 1;
    char **slot = shared.strings;
    launch.arguments = unpack_list(&text, &slot, start->arguments);
    launch.variables = unpack_list(&text, &slot, start->variables);
    launch.readable_paths = unpack_list(&text, &slot, start->readable_paths);
    return launch;
}

static int execute(void *data) {
    const Launch *launch = data;
    shared.failed_step = confine_program(launch);
    /* A process that the runner is starting can briefly hold a copy of the descriptor through
     * which this program was written. */
    for (int i = 0; !shared.failed_step; i++) {
        execve(launch->arguments[0], launch->arguments, launch->variables);
        if (errno != ETXTBSY || i == BUSY_RETRIES) {
            shared.failed_step = launch->arguments[0];
            break;
        }
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    shared.failed_errno = errno;
    _exit(125);
}

static pid_t start_cold(Launch *launch) {
    _Alignas(16) char stack[STACK_SIZE];
    pid_t program = clone(execute, stack + sizeof stack, CLONE_VM | CLONE_VFORK | SIGCHLD, launch);
    if (shared.failed_step)
        errno = shared.failed_errno;
    require(!shared.failed_step, shared.failed_step);
    return program;
}

static pid_t start_forked(const Launch *launch) {
    pid_t program = fork();
    if (program == 0) {
        const char *failed_step = confine_program(launch);
        require(!failed_step, failed_step);
        longjmp(shared.caller, 1);
    }
    return program;
}

static pid_t start_program(Control *message) {
    Launch launch = unpack(message);
    pid_t program =
        message->header.start.arguments > 0 ? start_cold(&launch) : start_forked(&launch);
    require(program > 0, "starting the program");
    for (int i = 0; i < message->fd_count; i++)
        close(message->fds[i]);
    return program;
}

/* Reaps orphans. The program itself stays a zombie, so that its id cannot be given to another
 * process before its group has been killed. */
static bool program_has_ended(int children, pid_t program) {
    struct signalfd_siginfo ignored;
    require(read(children, &ignored, sizeof ignored) > 0, "reading a signal");
    for (;;) {
        siginfo_t child = {0};
        if (waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT | __WALL) < 0 || !child.si_pid)
            return false;
        if (child.si_pid == program)
            return true;
        waitpid(child.si_pid, NULL, __WALL);
    }
}

/* Returns false once the box is to end. */
static bool obey(pid_t *program) {
    Control message = {.text = shared.text, .text_size = sizeof shared.text};
    if (!control_receive(CONTROL_FD, &message))
        return false;
    if (message.header.type == CONTROL_RESIZE) {
        view_resize_scratch(message.header.scratch_kb);
        send_or_exit(&(Control){.header.type = CONTROL_RESIZE});
    } else if (message.header.type == CONTROL_START) {
        *program = start_program(&message);
    }
    return message.header.type != CONTROL_STOP || !*program;
}

static ControlExit end_everything(pid_t program) {
    ControlExit result = {0};
    pid_t everyone = shared.tier == TIER_NAMESPACES ? -1 : -program;
    kill(program, SIGKILL);
    kill(everyone, SIGKILL);
    waitpid(program, &result.status, 0);
    while (waitpid(everyone, NULL, __WALL) > 0)
        result.survivors++;
    struct rusage used;
    getrusage(RUSAGE_CHILDREN, &used);
    result.cpu_us = (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1000000 +
                    used.ru_utime.tv_usec + used.ru_stime.tv_usec;
    result.peak_kb = used.ru_maxrss;
    return result;
}

static void announce_box(void) {
    Control ready = {.header.type = CONTROL_READY};
    auto_fd int scratch = -1;
    if (shared.tier == TIER_NAMESPACES) {
        view_mount_private();
        scratch = open(SCRATCH_PATH, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        require(scratch >= 0, "opening the scratch folder");
        ready.fds[ready.fd_count++] = scratch;
    } else {
        require(prctl(PR_SET_CHILD_SUBREAPER, 1) == 0, "adopting orphans");
    }
    send_or_exit(&ready);
}

static int run_init(void *data) {
    int children = *(int *)data;
    announce_box();
    pid_t program = 0;
    for (bool going = true; going;) {
        struct pollfd events[] = {{CONTROL_FD, POLLIN}, {children, POLLIN}};
        require(TEMP_FAILURE_RETRY(poll(events, 2, -1)) > 0, "waiting");
        going = events[1].revents ? !program_has_ended(children, program) : obey(&program);
    }
    if (program)
        send_or_exit(&(Control){.header = {CONTROL_EXITED, .exit = end_everything(program)}});
    shared.box_ended_well = program != 0;
    _exit(0);
}

/* Sleeps until the box has ended. Init's stack lies within the launcher's, below the frame that a
 * forked program jumps back to. */
static pid_t make_box(int namespaces, int children) {
    _Alignas(16) char stack[STACK_SIZE * 3];
    return clone(run_init, stack + sizeof stack, CLONE_VM | CLONE_VFORK | SIGCHLD | namespaces,
                 &children);
}

__attribute__((noinline)) static noreturn void make_boxes(void) {
    Control configuration = {0};
    if (!control_receive(CONTROL_FD, &configuration))
        _exit(0);
    shared.tier = configuration.header.tier;
    int fresh = shared.tier == TIER_NAMESPACES ? CLONE_NEWPID | CLONE_NEWNS | CLONE_NEWIPC : 0;

    /* No handler of a fork parent may run in init, whose memory is the launcher's. */
    sigset_t signals;
    sigfillset(&signals);
    sigprocmask(SIG_SETMASK, &signals, NULL);
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    int children = signalfd(-1, &signals, SFD_CLOEXEC);
    require(children >= 0, "watching children");

    do {
        shared.box_ended_well = false;
        /* An init is reaped later, so the next box does not wait for its mounts to go. */
        while (waitpid(-1, NULL, WNOHANG) > 0)
            continue;
        require(make_box(fresh, children) > 0, "creating a box's namespaces");
    } while (shared.box_ended_well);
    while (wait(NULL) > 0)
        continue;
    _exit(0);
}

void assay_confine_serve(void) {
    if (!setjmp(shared.caller))
        make_boxes();
}
