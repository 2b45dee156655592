/* Starts trusted programs on the host. */
#pragma once

#include <glib.h>
#include <sys/types.h>

typedef struct {
    char *const *argv, *const *environment;
    const int *fds; /* become its descriptors 0, 1, ...; -1 is /dev/null */
    int fd_count;
    const char *folder; /* may be NULL */
} Spawn;

/* The child has no other descriptor, default signal handling, and a session of its own, so a
 * terminal's Ctrl-C does not cut its clean-up short. Returns -1 on failure. */
pid_t process_spawn(const Spawn *spawn, GError **error);
/* Waits for a child that has been asked to end, and kills it if that takes too long. */
void process_reap(pid_t child, int patience_ms);
