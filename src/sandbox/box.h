/* One run of one program: open, put files, start, watch, take files, free. Files may also be put
 * after the start, as long as no untrusted code has run. */
#pragma once

#include "sandbox/launcher.h"

typedef enum {
    BOX_RUNNING,
    BOX_EXITED, /* by itself, within its limits */
    BOX_OVER_CPU,
    BOX_OVER_WALL,
    BOX_OVER_MEMORY,
    BOX_OVER_TASKS,
    BOX_OVER_OUTPUT,
    BOX_OVER_DISK,
} BoxState;

typedef enum {
    STREAM_OUT,
    STREAM_ERR,
    STREAM_RECORDS,
    STREAM_COUNT,
} Stream;

typedef struct {
    BoxState state;
    int exit_code; /* -1 after a signal */
    int signal;
    int64_t cpu_us, wall_us; /* during the last watch */
    int64_t memory_kb;
    GByteArray *streams[STREAM_COUNT];
} BoxReport;

typedef struct {
    BoxReport report;
    Launcher *launcher; /* borrowed */
    Usage usage;
    int scratch;
    int64_t scratch_kb, put_kb;
    int input, feed, streams[STREAM_COUNT];
    int64_t started_us, survivors;
    bool running, watched;
} Box;

/* The launcher's last box must have been freed. */
Box *box_open(Launcher *launcher, GError **error);
/* Ends whatever still runs. */
void box_free(Box *box);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Box, box_free)

/* Writes files to the working folder, and leaves `disk_kb` of room beside them. */
bool box_put(Box *box, const GPtrArray *files, int64_t disk_kb, GError **error);
/* Adds the named plain file to `files`, if there is one. The program must have ended. */
void box_take(const Box *box, const char *name, int64_t most_kb, GPtrArray *files);
/* Adds every plain file of the working folder, while they fit `most_kb` together. */
void box_take_all(const Box *box, int64_t most_kb, GPtrArray *files);
bool box_disk_is_full(const Box *box, const Limits *limits);

typedef enum {
    WIRING_PLAIN,   /* stdin is a file */
    WIRING_PIPED,   /* stdin is the feed */
    WIRING_HARNESS, /* stdin is a file, descriptor 3 is the feed, and 4 takes records */
} Wiring;

typedef struct {
    const char *const *argv; /* NULL for a fork of the launcher's fork parent */
    const char *const *environment;
    const Limits *limits; /* memory, tasks, stack and file size are fixed here */
    Wiring wiring;
    bool merges_streams; /* stderr is the pipe of stdout */
} BoxStart;

bool box_start(Box *box, const BoxStart *start, GError **error);
/* Fills the stdin file and seals it. Call it once, before untrusted code runs. */
bool box_set_input(Box *box, GBytes *input, GError **error);

typedef struct {
    const Limits *limits;
    GBytes *feed;
    bool keep_feed_open;
    /* Ends the watch early, with the program still running. May be NULL. */
    bool (*satisfied)(const GByteArray *records);
    int cancel_fd;
} BoxWatch;

/* Supervises until the program ends or passes a limit, which ends it. Time counts from the start
 * for the first watch, and from the call for later ones. Cancellation is an error. */
bool box_watch(Box *box, const BoxWatch *watch, GError **error);
/* Ends the program and all that it started, if they still run, and waits for that. */
bool box_stop(Box *box, GError **error);
/* Records the EXITED message that is due. */
bool box_await_exit(Box *box, GError **error);
