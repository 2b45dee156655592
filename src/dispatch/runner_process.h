/* A runner that is a child of this process, at the other end of a socket pair. */
#pragma once

#include <stdio.h>
#include <sys/types.h>

#include "runner/message.h"

typedef struct {
    pid_t process;
    int socket;
    FILE *replies;
    unsigned slots;
    char *shortfalls;
} RunnerProcess;

/* Returns once the runner has proved its sandbox. Unless the caller handles them, SIGINT, SIGTERM
 * and SIGHUP then wait for the runner's clean-up before they end this process. */
RunnerProcess *runner_process_start(const char *const *hidden, GError **error);
/* Hangs up, and waits until it has cleaned up and gone. */
void runner_process_free(RunnerProcess *runner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunnerProcess, runner_process_free)
