/* The messages between a runner and a launcher, on a SOCK_SEQPACKET pair.
 *
 *   runner                          launcher, or the init process of its current box
 *   CONFIGURE               ->
 *                           <-      READY, with the scratch folder      (once a box)
 *   RESIZE                  <->     RESIZE
 *   START, with descriptors ->
 *   STOP                    ->                                          (a late one is ignored)
 *                           <-      EXITED
 *
 * A launcher that cannot go on says why on its stderr and exits. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

enum {
    CONTROL_FD = 3,
    FILTER_FD = 4, /* the launcher's seccomp program */
    CONTROL_MOST_FDS = 8,
    CONTROL_MOST_TEXT = 128 * 1024,
    CONTROL_MOST_STRINGS = 4096,
    SCRATCH_FIRST_KB = 96 * 1024,
    SCRATCH_MOST_FILES = 32768,
    /* When root runs assay, a launcher's boxes run as this plus its process id. */
    PRIVATE_UID_BASE = 0x70000000,
};

#define SCRATCH_PATH "/tmp"
#define WORK_FOLDER "assay-box" /* beneath the scratch folder */

typedef enum {
    TIER_NAMESPACES,
    TIER_LANDLOCK,
    TIER_NONE,
} Tier;

typedef enum {
    CONTROL_CONFIGURE,
    CONTROL_READY,
    CONTROL_RESIZE,
    CONTROL_START,
    CONTROL_STOP,
    CONTROL_EXITED,
} ControlType;

typedef struct {
    int streams, cgroups; /* descriptors, in this order */
    /* The text holds the scratch folder's path and then these three lists. A fork parent's box has
     * no arguments and no environment. */
    int arguments, variables, readable_paths;
    uid_t uid; /* to change to; 0 for no change */
    int64_t file_kb, stack_kb;
    int64_t tasks; /* 0 where a cgroup counts them, or the user has other processes */
} ControlStart;

typedef struct {
    int status;
    int64_t cpu_us, peak_kb;
    int64_t survivors; /* processes that had to be killed or reaped after it */
} ControlExit;

typedef struct {
    ControlType type;
    union {
        Tier tier;
        int64_t scratch_kb;
        ControlStart start;
        ControlExit exit;
    };
} ControlHeader;

typedef struct {
    ControlHeader header;
    char *text; /* strings, each with its NUL */
    size_t text_size;
    int fds[CONTROL_MOST_FDS];
    int fd_count;
    pid_t sender; /* on a socket with SO_PASSCRED */
} Control;

bool control_send(int socket, const Control *message);
/* `text` and `text_size` give the room for text. False at the end of the stream, too. */
bool control_receive(int socket, Control *message);
