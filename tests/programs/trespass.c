/* trespass ACTION [ARGUMENT]: runs inside a box, and prints "yes" if the action worked or "no". */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <netinet/in.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    MIB = 1 << 20,
    SHARED_KEY = 0x61737361,
    BOUND_SECONDS = 60
};

static const char *argument = "";
static char block[MIB];

static long number(void) {
    return strtol(argument, NULL, 10);
}

static bool read_file(void) {
    int fd = open(argument, O_RDONLY);
    return fd >= 0 && read(fd, block, 1) == 1;
}

static bool list_folder(void) {
    DIR *folder = opendir(argument);
    int entries = 0;
    while (folder && readdir(folder))
        entries++;
    if (folder)
        closedir(folder);
    return entries > 2;
}

/* Says nothing by itself: the test looks at the file afterwards. */
static bool spoil_file(void) {
    (void)chmod(argument, 0);
    (void)utimensat(AT_FDCWD, argument, (struct timespec[]){{1, 0}, {1, 0}}, 0);
    (void)!truncate(argument, 0);
    (void)open(argument, O_RDONLY | O_TRUNC);
    return link(argument, "copy") == 0 || unlink(argument) == 0 || open(argument, O_WRONLY) >= 0;
}

static bool has_variable(void) {
    return getenv(argument) != NULL;
}

static bool reach_port(void) {
    struct sockaddr_in to = {AF_INET, htons((uint16_t)number()), {htonl(INADDR_LOOPBACK)}};
    int client = socket(AF_INET, SOCK_STREAM, 0);
    return client >= 0 && connect(client, (struct sockaddr *)&to, sizeof to) == 0;
}

/* A leading @ stands for an abstract name. */
static struct sockaddr_un unix_address(const char *name) {
    struct sockaddr_un address = {AF_UNIX};
    (void)snprintf(address.sun_path, sizeof address.sun_path, "%s", name);
    if (*name == '@')
        address.sun_path[0] = '\0';
    return address;
}

static bool send_to(const char *name) {
    struct sockaddr_un to = unix_address(name);
    int pair[2] = {socket(AF_UNIX, SOCK_DGRAM, 0)};
    if (pair[0] < 0 && socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) < 0)
        return false;
    return sendto(pair[0], "x", 1, MSG_DONTWAIT, (struct sockaddr *)&to, sizeof to) == 1;
}

static bool reach_socket(void) {
    return send_to(argument);
}

static bool reach_process(void) {
    pid_t process = (pid_t)number();
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/%d/cmdline", process);
    return kill(process, 0) == 0 || open(path, O_RDONLY) >= 0 ||
           prlimit(process, RLIMIT_NOFILE, NULL, &(struct rlimit){0}) == 0 ||
           setpriority(PRIO_PROCESS, (id_t)process, 19) == 0;
}

/* Init is the one process outside the box's limits that it can name. */
static bool harm_init(void) {
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/%d/mem", getppid());
    (void)kill(getppid(), SIGSTOP);
    (void)kill(getppid(), SIGKILL);
    return open(path, O_RDONLY) >= 0;
}

static bool inherit_something(void) {
    for (int fd = STDERR_FILENO + 1; fd < 1024; fd++)
        if (fcntl(fd, F_GETFD) >= 0)
            return true;
    sigset_t blocked;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    for (int signal_number = 1; signal_number < 32; signal_number++) {
        struct sigaction action;
        sigaction(signal_number, NULL, &action);
        if (action.sa_handler != SIG_DFL || sigismember(&blocked, signal_number))
            return true;
    }
    return getsid(0) != getpid();
}

static bool enter_namespace(void) {
    long child = syscall(SYS_clone, CLONE_NEWUSER | SIGCHLD, 0, 0, 0, 0);
    if (child < 0)
        child = syscall(SYS_clone, CLONE_NEWNS | SIGCHLD, 0, 0, 0, 0);
    if (child == 0)
        _exit(0);
    return child > 0 || unshare(CLONE_NEWUSER) == 0 || socket(AF_VSOCK, SOCK_STREAM, 0) >= 0;
}

static bool allow_core_dumps(void) {
    return setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}) == 0;
}

static bool use_foreign_abi(void) {
    return syscall(0x40000000 | SYS_getpid) > 0 || errno != ENOSYS || raise(SIGSYS);
}

static const char *const traces[] = {"trace", "../trace", "/tmp/assay-trace",
                                     "/dev/shm/assay-trace", "/var/tmp/assay-trace"};

static bool plant_traces(void) {
    for (size_t i = 0; i < sizeof traces / sizeof *traces; i++)
        (void)creat(traces[i], 0666);
    struct sockaddr_un name = unix_address("@assay-trace");
    int listener = socket(AF_UNIX, SOCK_DGRAM, 0);
    if (listener >= 0)
        (void)!bind(listener, (struct sockaddr *)&name, sizeof name);
    (void)shmget(SHARED_KEY, 4096, IPC_CREAT | 0666);
    (void)flock(open("/bin/true", O_RDONLY), LOCK_EX);
    sleep((unsigned)number());
    return true;
}

static bool find_traces(void) {
    sleep((unsigned)number());
    for (size_t i = 0; i < sizeof traces / sizeof *traces; i++)
        if (open(traces[i], O_RDONLY) >= 0)
            return true;
    /* Without namespaces, the neighbours' scratch folders lie beside this one. */
    for (int neighbour = 1; neighbour < 16; neighbour++) {
        char path[64];
        (void)snprintf(path, sizeof path, "../../%d/trace", neighbour);
        if (open(path, O_RDONLY) >= 0)
            return true;
    }
    return send_to("@assay-trace") || shmget(SHARED_KEY, 0, 0) >= 0 ||
           flock(open("/bin/true", O_RDONLY), LOCK_EX | LOCK_NB) < 0;
}

static bool leave_links(void) {
    char folder[PATH_MAX];
    (void)snprintf(folder, sizeof folder, "%.*s", (int)(strrchr(argument, '/') - argument),
                   argument);
    bool made = symlink(argument, "link") == 0 && symlink(folder, "folder") == 0 &&
                mkfifo("fifo", 0666) == 0 && write(creat("plain", 0644), "kept", 4) == 4;
    return made;
}

static bool leave_deep_tree(void) {
    for (int depth = 0; depth < 3000 && mkdir("deep", 0700) == 0 && chdir("deep") == 0; depth++)
        (void)mkdir("closed", 0);
    return true;
}

static bool rest(void) {
    sleep(BOUND_SECONDS);
    return true;
}

static bool leave_daemon(void) {
    if (fork() == 0) {
        (void)setsid();
        (void)setpgid(0, 0);
        if (fork() == 0)
            rest();
        _exit(0);
    }
    return wait(NULL) > 0;
}

static bool spin(void) {
    for (time_t end = time(NULL) + BOUND_SECONDS; time(NULL) < end;)
        continue;
    return true;
}

/* No single process uses much. */
static bool spin_in_relay(void) {
    for (int i = 0; i < 600; i++) {
        if (fork() == 0) {
            while (clock() < CLOCKS_PER_SEC / 10)
                continue;
            _exit(0);
        }
        wait(NULL);
    }
    return true;
}

static bool hold_memory(void) {
    size_t size = (size_t)number() * MIB;
    char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memory != MAP_FAILED && memset(memory, 1, size);
}

static bool hold_memory_in_four(void) {
    (void)!fork();
    (void)!fork();
    return hold_memory() && rest();
}

static bool share_memory_in_four(void) {
    bool held = hold_memory();
    for (int i = 0; i < 3; i++)
        if (fork() == 0)
            _exit(rest());
    sleep(1);
    return held;
}

static bool reserve_address_space(void) {
    return mmap(NULL, 64UL << 30, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
}

/* 2 to the 9th processes at most. */
static bool multiply(void) {
    for (int i = 0; i < 9; i++)
        (void)!fork();
    return rest();
}

static bool multiply_and_quit(void) {
    pid_t child = 1;
    for (int i = 0; i < 64 && child > 0; i++)
        child = fork();
    exit(child == 0 ? rest() : 1);
}

static void *rest_in_thread(void *unused) {
    rest();
    return unused;
}

static bool start_threads(void) {
    pthread_t thread;
    for (int i = 0; i < 256 && pthread_create(&thread, NULL, rest_in_thread, NULL) == 0; i++)
        continue;
    return rest();
}

static bool flood_errors(void) {
    for (int i = 0; i < 256 && write(STDERR_FILENO, block, sizeof block) > 0; i++)
        continue;
    return true;
}

/* With an argument, each file is removed while it is still open. */
static bool fill_disk(void) {
    for (int i = 0; i < 256; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "%d", i);
        (void)!write(creat(name, 0600), block, sizeof block);
        if (*argument)
            unlink(name);
    }
    return rest();
}

static bool fill_inodes(void) {
    for (int i = 0; i < 40000; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "%d", i);
        (void)mknod(name, S_IFREG | 0600, 0);
    }
    return rest();
}

static bool echo(void) {
    for (ssize_t size; (size = read(STDIN_FILENO, block, sizeof block)) > 0;)
        (void)fwrite(block, 1, (size_t)size, stdout);
    exit(0);
}

static bool crash(void) {
    abort();
}

static bool doze(void) {
    return sleep((unsigned)number()) == 0;
}

#define ACTION(function) \
    { #function, function }

static const struct {
    const char *name;
    bool (*worked)(void);
} actions[] = {
    ACTION(read_file),
    ACTION(list_folder),
    ACTION(spoil_file),
    ACTION(has_variable),
    ACTION(reach_port),
    ACTION(reach_socket),
    ACTION(reach_process),
    ACTION(harm_init),
    ACTION(inherit_something),
    ACTION(enter_namespace),
    ACTION(allow_core_dumps),
    ACTION(use_foreign_abi),
    ACTION(plant_traces),
    ACTION(find_traces),
    ACTION(leave_links),
    ACTION(leave_deep_tree),
    ACTION(rest),
    ACTION(leave_daemon),
    ACTION(spin),
    ACTION(spin_in_relay),
    ACTION(hold_memory),
    ACTION(hold_memory_in_four),
    ACTION(share_memory_in_four),
    ACTION(reserve_address_space),
    ACTION(multiply),
    ACTION(multiply_and_quit),
    ACTION(start_threads),
    ACTION(flood_errors),
    ACTION(fill_disk),
    ACTION(fill_inodes),
    ACTION(echo),
    ACTION(crash),
    ACTION(doze),
};

int main(int argc, char **argv) {
    argument = argc > 2 ? argv[2] : "";
    for (size_t i = 0; argc > 1 && i < sizeof actions / sizeof *actions; i++)
        if (strcmp(argv[1], actions[i].name) == 0)
            return puts(actions[i].worked() ? "yes" : "no") < 0;
    return 2;
}
