/* The supervisor: feeds a box, drains it, and holds it to its limits. */
#include "sandbox/box.h"

#include <poll.h>
#include <signal.h>

#include "base/bytes.h"
#include "base/error.h"
#include "base/fd.h"
#include "sandbox/disguise.h"
#include "sandbox/process_tree.h"

enum {
    CGROUP_CHECK_US = 50000, /* the kernel enforces memory and tasks in between */
    POLLING_CHECK_US = 10000,
    SHORTEST_CHECK_US = 2000,
    MOST_RECORD_BYTES = 64 << 20,
    MOST_WALL_CREDIT = 3, /* times the limit */
    CHUNK = 1 << 16,
};

enum {
    EVENT_CONTROL = STREAM_COUNT,
    EVENT_FEED,
    EVENT_CANCEL,
    EVENT_COUNT
};

typedef struct {
    Box *box;
    const BoxWatch *watch;
    Span unfed;
    int64_t began_us, cpu_before_us, next_check_us, starved_us;
} Supervisor;

static void note(Box *box, BoxState state) {
    if (box->report.state == BOX_RUNNING)
        box->report.state = state;
}

static int64_t room_in(const Supervisor *supervisor, Stream stream) {
    GByteArray *const *streams = supervisor->box->report.streams;
    if (stream == STREAM_RECORDS)
        return MOST_RECORD_BYTES - (int64_t)streams[stream]->len;
    return supervisor->watch->limits->output_kb * 1024 - streams[STREAM_OUT]->len -
           streams[STREAM_ERR]->len;
}

/* Returns whether there may be more to read at once. */
static bool drain(const Supervisor *supervisor, Stream stream) {
    Box *box = supervisor->box;
    guint8 chunk[CHUNK];
    ssize_t size = box->streams[stream] < 0 ? -1 : read(box->streams[stream], chunk, sizeof chunk);
    if (size == 0)
        fd_close(&box->streams[stream]);
    if (size <= 0)
        return false;
    int64_t room = MAX(room_in(supervisor, stream), 0);
    g_byte_array_append(box->report.streams[stream], chunk, (guint)MIN(size, room));
    if (size > room)
        note(box, BOX_OVER_OUTPUT);
    return size <= room;
}

/* A program need not read what it is fed. */
static void feed(Supervisor *supervisor) {
    Span *unfed = &supervisor->unfed;
    int *fd = &supervisor->box->feed;
    ssize_t size = unfed->size ? write(*fd, unfed->data, unfed->size) : 0;
    if (size < 0 && errno == EAGAIN)
        return;
    *unfed = size < 0 ? (Span){"", 0} : (Span){unfed->data + size, unfed->size - (size_t)size};
    if (!unfed->size && !supervisor->watch->keep_feed_open)
        fd_close(fd);
}

static bool measure(Box *box, const Limits *limits, GError **error) {
    if (box->launcher->cgroup) {
        /* Before Linux 5.19 only the program's own high-water mark is known. */
        int64_t own_peak_kb = box->usage.peak_kb;
        bool ok = cgroup_measure(box->launcher->cgroup, &box->usage, error);
        box->usage.peak_kb = box->usage.peak_kb ? box->usage.peak_kb : own_peak_kb;
        return ok;
    }
    g_auto(Disguise) disguise = disguise_as(box->launcher->uid);
    if (box->running)
        process_tree_measure(box->launcher->init, limits, &box->usage);
    box->usage.out_of_tasks |= box->survivors >= limits->tasks;
    box->usage.out_of_memory |= box->usage.peak_kb > limits->memory_kb;
    return true;
}

/* On a busy host, time spent waiting for a core is not held against the program. The few
 * milliseconds that any program waits are, so that sleeping for the whole limit always fails. */
static bool is_over_wall(Supervisor *supervisor) {
    const Box *box = supervisor->box;
    const Limits *limits = supervisor->watch->limits;
    int64_t wall_us = box->report.wall_us, limit_us = limits->wall_ms * 1000;
    if (box->running && wall_us > limit_us / 2)
        supervisor->starved_us =
            MAX(supervisor->starved_us, process_tree_starved_us(box->launcher->init, limits));
    int64_t credit_us =
        CLAMP(supervisor->starved_us - limit_us / 20, 0, limit_us * MOST_WALL_CREDIT);
    return wall_us - credit_us >= limit_us;
}

static void schedule_check(Supervisor *supervisor, int64_t now_us) {
    const Box *box = supervisor->box;
    int64_t cpu_left_us = supervisor->watch->limits->cpu_ms * 1000 - box->report.cpu_us;
    bool kernel_enforces = box->launcher->cgroup && box->launcher->sandbox->tier == TIER_NAMESPACES;
    int64_t longest_us = kernel_enforces ? CGROUP_CHECK_US : POLLING_CHECK_US;
    supervisor->next_check_us = now_us + CLAMP(cpu_left_us, SHORTEST_CHECK_US, longest_us);
}

static bool check_limits(Supervisor *supervisor, GError **error) {
    Box *box = supervisor->box;
    const Limits *limits = supervisor->watch->limits;
    int64_t now_us = g_get_monotonic_time();
    if (!measure(box, limits, error))
        return false;
    box->report.wall_us = now_us - supervisor->began_us;
    box->report.cpu_us = MAX(box->usage.cpu_us - supervisor->cpu_before_us, 0);
    box->report.memory_kb = box->usage.peak_kb;
    if (box_disk_is_full(box, limits))
        note(box, BOX_OVER_DISK);
    if (box->usage.out_of_tasks)
        note(box, BOX_OVER_TASKS);
    if (box->usage.out_of_memory)
        note(box, BOX_OVER_MEMORY);
    if (box->report.cpu_us > limits->cpu_ms * 1000)
        note(box, BOX_OVER_CPU);
    if (is_over_wall(supervisor))
        note(box, BOX_OVER_WALL);
    schedule_check(supervisor, now_us);
    return true;
}

static bool handle_events(Supervisor *supervisor, GError **error) {
    Box *box = supervisor->box;
    struct pollfd events[EVENT_COUNT] = {
        [EVENT_CONTROL] = {box->launcher->control, POLLIN},
        [EVENT_FEED] = {supervisor->unfed.size ? box->feed : -1, POLLOUT},
        [EVENT_CANCEL] = {supervisor->watch->cancel_fd, POLLIN},
    };
    for (int i = 0; i < STREAM_COUNT; i++)
        events[i] = (struct pollfd){box->streams[i], POLLIN};
    int64_t wait_us = MAX(supervisor->next_check_us - g_get_monotonic_time(), 0);
    if (poll(events, EVENT_COUNT, (int)((wait_us + 999) / 1000)) < 0 && errno != EINTR)
        return fail_errno(error, ERROR_UNAVAILABLE, "cannot watch the box");
    if (events[EVENT_CANCEL].revents)
        return fail(error, ERROR_UNAVAILABLE, "cancelled");
    if (events[EVENT_FEED].revents)
        feed(supervisor);
    for (int i = 0; i < STREAM_COUNT; i++)
        if (events[i].revents)
            drain(supervisor, (Stream)i);
    if (events[EVENT_CONTROL].revents)
        return box_await_exit(box, error);
    return g_get_monotonic_time() < supervisor->next_check_us || check_limits(supervisor, error);
}

static bool is_satisfied(const Supervisor *supervisor) {
    const BoxWatch *watch = supervisor->watch;
    return watch->satisfied && watch->satisfied(supervisor->box->report.streams[STREAM_RECORDS]);
}

static bool conclude(Supervisor *supervisor, GError **error) {
    Box *box = supervisor->box;
    for (int i = 0; i < STREAM_COUNT; i++)
        while (drain(supervisor, (Stream)i))
            continue;
    if (!check_limits(supervisor, error))
        return false;
    if (box->report.state != BOX_RUNNING)
        return box_stop(box, error);
    if (!box->running)
        note(box, box->report.signal == SIGXFSZ ? BOX_OVER_DISK : BOX_EXITED);
    return true;
}

bool box_watch(Box *box, const BoxWatch *watch, GError **error) {
    if (box->watched && !measure(box, watch->limits, error))
        return false;
    Supervisor supervisor = {box, watch, bytes_span(watch->feed),
                             box->watched ? g_get_monotonic_time() : box->started_us,
                             box->usage.cpu_us};
    box->watched = true;
    box->report.cpu_us = 0;
    schedule_check(&supervisor, supervisor.began_us);
    feed(&supervisor);
    while (box->running && box->report.state == BOX_RUNNING && !is_satisfied(&supervisor))
        if (!handle_events(&supervisor, error))
            return false;
    return conclude(&supervisor, error);
}
