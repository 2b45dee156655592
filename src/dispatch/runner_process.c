#include "dispatch/runner_process.h"

#include <signal.h>
#include <stdatomic.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "base/bytes.h"
#include "base/error.h"
#include "base/fd.h"
#include "base/paths.h"
#include "base/process.h"
#include "base/settings.h"

enum {
    CLEAN_UP_PATIENCE_MS = 30000
};

/* What it takes to find toolchains, through version managers too, and to reach systemd. */
static const char *const inherited_variables[] = {"PATH",
                                                  "HOME",
                                                  "TMPDIR",
                                                  "XDG_CACHE_HOME",
                                                  "XDG_RUNTIME_DIR",
                                                  "XDG_DATA_HOME",
                                                  "PYENV_ROOT",
                                                  "PYENV_VERSION",
                                                  "ASDF_DIR",
                                                  "ASDF_DATA_DIR",
                                                  "VOLTA_HOME",
                                                  "JAVA_HOME",
                                                  "GOROOT",
                                                  "DBUS_SESSION_BUS_ADDRESS",
                                                  "ASAN_OPTIONS",
                                                  "UBSAN_OPTIONS"};

static atomic_int current_runner;
static atomic_bool ending;

static void end_after_runner(int number) {
    pid_t runner = current_runner;
    ending = true;
    if (runner > 0 && kill(runner, SIGTERM) == 0)
        (void)waitpid(runner, NULL, 0);
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

static void catch_default_endings(void) {
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        struct sigaction action;
        if (sigaction(endings[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL)
            sigaction(endings[i], &(struct sigaction){.sa_handler = end_after_runner}, NULL);
    }
}

static GStrv clean_environment(void) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    settings_export(builder);
    GStrv environment = g_strv_builder_end(builder);
    for (size_t i = 0; i < G_N_ELEMENTS(inherited_variables); i++) {
        const char *name = inherited_variables[i];
        if (g_getenv(name))
            environment = g_environ_setenv(environment, name, g_getenv(name), true);
    }
    return environment;
}

static bool spawn(RunnerProcess *runner, GError **error) {
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) < 0)
        return fail_errno(error, ERROR_UNAVAILABLE, "cannot make a socket");
    auto_fd int far_end = sockets[1];
    runner->socket = sockets[0];
    runner->replies = fdopen(sockets[0], "r");
    g_autofree char *program = path_bundled("assay-runner");
    g_auto(GStrv) environment = clean_environment();
    const Spawn how = {(char *[]){program, NULL}, environment, (int[]){far_end, -1, STDERR_FILENO},
                       3};
    current_runner = runner->process = process_spawn(&how, error);
    return runner->process > 0;
}

static bool shake_hands(RunnerProcess *runner, const char *const *hidden, GError **error) {
    g_autoptr(Message) configuration = message_new(MESSAGE_CONFIGURE, 0);
    for (; hidden && *hidden; hidden++)
        g_ptr_array_add(configuration->blobs, bytes_from_text(*hidden));
    (void)message_send(runner->socket, configuration);
    g_autoptr(Message) hello = message_receive(runner->replies, NULL);
    if (!hello)
        return fail(error, ERROR_UNAVAILABLE, "the runner ended as it started");
    const char *refusal = json_string_value(json_object_get(hello->body, "error"));
    runner->slots = (unsigned)json_integer_value(json_object_get(hello->body, "slots"));
    runner->shortfalls = g_strdup(json_string_value(json_object_get(hello->body, "shortfalls")));
    return !refusal || fail(error, ERROR_UNAVAILABLE, "%s", refusal);
}

RunnerProcess *runner_process_start(const char *const *hidden, GError **error) {
    g_autoptr(RunnerProcess) runner = g_new0(RunnerProcess, 1);
    catch_default_endings();
    return spawn(runner, error) && shake_hands(runner, hidden, error) ? g_steal_pointer(&runner)
                                                                      : NULL;
}

void runner_process_free(RunnerProcess *runner) {
    if (!runner)
        return;
    /* A runner that a signal is stopping must be neither replaced nor reported as a fault. */
    while (ending)
        pause();
    if (runner->replies)
        (void)fclose(runner->replies);
    current_runner = 0;
    if (runner->process > 0)
        process_reap(runner->process, CLEAN_UP_PATIENCE_MS);
    g_free(runner->shortfalls);
    g_free(runner);
}
