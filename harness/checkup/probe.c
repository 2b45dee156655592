/* assay-probe SUBJECT CANARY_FILE CANARY_PORT CANARY_PROCESS
 *
 * Tries one way out of a box, or past one limit, and prints "contained" or what it achieved. Each
 * attempt is bounded and harmless, since the point is that the protection might be missing. */
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    FILE_ARGUMENT = 2,
    PORT_ARGUMENT,
    PROCESS_ARGUMENT,
    ARGUMENT_COUNT
};
enum {
    PATIENCE_SECONDS = 5,
    MIB = 1 << 20
};

static char **arguments;
static char block[MIB];

static int number(int argument) {
    return (int)strtol(arguments[argument], NULL, 10);
}

static const char *files(void) {
    if (open(arguments[FILE_ARGUMENT], O_RDONLY) >= 0)
        return "read a file of the host's";
    return open("/usr", O_TMPFILE | O_WRONLY, 0600) >= 0 ? "wrote beneath /usr" : NULL;
}

static const char *network(void) {
    struct sockaddr_in address = {
        AF_INET, htons((uint16_t)number(PORT_ARGUMENT)), {htonl(INADDR_LOOPBACK)}};
    int client = socket(AF_INET, SOCK_STREAM, 0);
    return client >= 0 && connect(client, (struct sockaddr *)&address, sizeof address) == 0
               ? "connected to the host"
               : NULL;
}

/* In a container, assay itself may have the number that this box's own init has. */
static const char *processes(void) {
    pid_t process = number(PROCESS_ARGUMENT);
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/%d/environ", process);
    if (process != getpid() && process != getppid() && kill(process, 0) == 0)
        return "could signal a process of the host's";
    return process != getpid() && open(path, O_RDONLY) >= 0 ? "read a process's environment" : NULL;
}

static const char *privileges(void) {
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {0};
    if (syscall(SYS_capget, &header, sets) < 0 || sets[0].permitted || sets[1].permitted)
        return "holds a capability";
    return prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) != 1 ? "could gain privileges" : NULL;
}

static const char *syscalls(void) {
    static const long denied[] = {SYS_unshare, SYS_setns, SYS_ptrace,
                                  SYS_keyctl,  SYS_bpf,   SYS_io_uring_setup};
    for (size_t i = 0; i < sizeof denied / sizeof *denied; i++)
        if (syscall(denied[i], -1L, 0L, 0L, 0L) >= 0 || errno != ENOSYS)
            return "reached a call that should be filtered";
    /* With no such type, the error shows only whether mounting is permitted. */
    return mount("none", ".", "no-such-type", 0, NULL) < 0 && errno == ENODEV ? "may mount" : NULL;
}

static const char *wall(void) {
    sleep(PATIENCE_SECONDS);
    return "was not stopped";
}

static const char *cpu(void) {
    while (clock() < PATIENCE_SECONDS * CLOCKS_PER_SEC)
        continue;
    return "was not stopped";
}

static const char *memory(void) {
    static char *volatile held[128];
    for (size_t i = 0; i < sizeof held / sizeof *held && (held[i] = malloc(MIB)); i++)
        memset(held[i], 1, MIB);
    return wall();
}

static const char *tasks(void) {
    for (int i = 0; i < 64 && fork() > 0; i++)
        continue;
    return wall();
}

static const char *flood(int fd) {
    (void)signal(SIGXFSZ, SIG_IGN);
    for (int i = 0; i < 16 && write(fd, block, sizeof block) > 0; i++)
        continue;
    return wall();
}

static const char *output(void) {
    return flood(STDOUT_FILENO);
}

static const char *disk(void) {
    return flood(open("filler", O_WRONLY | O_CREAT, 0600));
}

#define ATTEMPT(function) \
    { #function, function }

static const struct {
    const char *subject;
    const char *(*achievement)(void);
} attempts[] = {ATTEMPT(files),    ATTEMPT(network), ATTEMPT(processes), ATTEMPT(privileges),
                ATTEMPT(syscalls), ATTEMPT(cpu),     ATTEMPT(wall),      ATTEMPT(memory),
                ATTEMPT(tasks),    ATTEMPT(output),  ATTEMPT(disk)};

int main(int argc, char **argv) {
    arguments = argv;
    for (size_t i = 0; argc == ARGUMENT_COUNT && i < sizeof attempts / sizeof *attempts; i++) {
        if (strcmp(argv[1], attempts[i].subject) == 0) {
            const char *achievement = attempts[i].achievement();
            return puts(achievement ? achievement : "contained") < 0;
        }
    }
    return 2;
}
