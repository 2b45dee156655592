#include "runner/ending.h"

#include <signal.h>
#include <string.h>

typedef struct {
    Verdict verdict;
    const char *name;
    size_t field; /* of Limits */
    double divisor;
    const char *unit;
} Excess;

static const Excess excesses[] = {
    [BOX_OVER_CPU] = {VERDICT_TIME_LIMIT_EXCEEDED, "CPU time", offsetof(Limits, cpu_ms), 1000, "s"},
    [BOX_OVER_WALL] = {VERDICT_TIME_LIMIT_EXCEEDED, "wall time", offsetof(Limits, wall_ms), 1000,
                       "s"},
    [BOX_OVER_MEMORY] = {VERDICT_MEMORY_LIMIT_EXCEEDED, "memory", offsetof(Limits, memory_kb), 1024,
                         "MiB"},
    [BOX_OVER_TASKS] = {VERDICT_RUNTIME_ERROR, "task", offsetof(Limits, tasks), 1,
                        "processes and threads"},
    [BOX_OVER_OUTPUT] = {VERDICT_OUTPUT_LIMIT_EXCEEDED, "output", offsetof(Limits, output_kb), 1024,
                         "MiB"},
    [BOX_OVER_DISK] = {VERDICT_OUTPUT_LIMIT_EXCEEDED, "disk", offsetof(Limits, disk_kb), 1024,
                       "MiB"},
};

static const Excess file_excess = {VERDICT_OUTPUT_LIMIT_EXCEEDED, "file size",
                                   offsetof(Limits, file_kb), 1, "KiB"};

Ending ending_of(const BoxReport *report, const Limits *limits, bool harnessed) {
    BoxState state = report->state;
    if (state == BOX_EXITED && harnessed && report->exit_code == EXIT_OUT_OF_MEMORY)
        state = BOX_OVER_MEMORY;
    const Excess *excess = &excesses[state];
    Ending ending = {VERDICT_RUNTIME_ERROR};
    if (state == BOX_OVER_DISK && report->signal == SIGXFSZ && limits->file_kb)
        excess = &file_excess;
    if (excess->name) {
        int64_t limit = *(const int64_t *)((const char *)limits + excess->field);
        ending.verdict = excess->verdict;
        g_snprintf(ending.message, sizeof ending.message, "exceeded the %s limit of %g %s",
                   excess->name, (double)limit / excess->divisor, excess->unit);
    } else if (report->signal) {
        const char *name = sigabbrev_np(report->signal);
        g_snprintf(ending.message, sizeof ending.message, "killed by SIG%s (%s)",
                   name ? name : "RT", g_strsignal(report->signal));
    } else if (report->exit_code) {
        g_snprintf(ending.message, sizeof ending.message, "exited with status %d",
                   report->exit_code);
    } else {
        ending.verdict = VERDICT_ACCEPTED;
    }
    return ending;
}
