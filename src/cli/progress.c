#include "cli/progress.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "base/terminal.h"

#define CLEAR_LINE "\r\033[K"

enum {
    BAR_WIDTH = 24,
    USUAL_COLUMNS = 80,
    REDRAW_MICROSECONDS = 100000,
    LOG_MICROSECONDS = 30 * G_USEC_PER_SEC,
};

ProgressBar progress_start(void) {
    bool on_terminal = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    int64_t now = g_get_monotonic_time();
    return (ProgressBar){on_terminal, false, now, on_terminal ? now : now + LOG_MICROSECONDS};
}

static void describe(GString *line, const Evaluation *evaluation, const Progress *progress,
                     double seconds) {
    g_string_append_printf(line, "%u/%u, %u passed", progress->done, progress->total,
                           progress->passed);
    if (progress->faults > 0)
        g_string_append_printf(line, ", %u lost", progress->faults);
    g_autofree char *trouble = evaluation_trouble(evaluation);
    unsigned fresh = progress->done - progress->reused;
    if (trouble) {
        g_autofree char *safe = terminal_safe(trouble);
        g_string_append_printf(line, "; retrying %s", g_strdelimit(safe, "\n\t", ' '));
    } else if (fresh > 0 && seconds >= 2) {
        long left = (long)(seconds / fresh * (progress->total - progress->done));
        g_string_append_printf(line, ", %ld:%02ld left", left / 60, left % 60);
    }
}

/* A line that wrapped could not be drawn over. */
static void fit_terminal(GString *line) {
    struct winsize size = {0};
    (void)ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    int room = (size.ws_col ? size.ws_col : USUAL_COLUMNS) - 1;
    const char *end = line->str;
    while (*end && (room -= 1 + g_unichar_iswide(g_utf8_get_char(end))) >= 0)
        end = g_utf8_next_char(end);
    g_string_truncate(line, (size_t)(end - line->str));
}

void progress_update(ProgressBar *bar, const Evaluation *evaluation) {
    int64_t now = g_get_monotonic_time();
    if (now < bar->due)
        return;
    bar->due = now + (bar->on_terminal ? REDRAW_MICROSECONDS : LOG_MICROSECONDS);
    Progress progress = evaluation_progress(evaluation);
    g_autoptr(GString) line = g_string_new(NULL);
    for (unsigned i = 0; bar->on_terminal && i < BAR_WIDTH; i++)
        g_string_append(line, (i + 1) * progress.total <= progress.done * BAR_WIDTH ? "█" : "░");
    g_string_append(line, bar->on_terminal ? " " : "assay: ");
    describe(line, evaluation, &progress, (double)(now - bar->started) / G_USEC_PER_SEC);
    if (bar->on_terminal)
        fit_terminal(line);
    fprintf(stderr, bar->on_terminal ? CLEAR_LINE "%s" : "%s\n", line->str);
    bar->drawn = bar->on_terminal;
}

void progress_end(const ProgressBar *bar) {
    if (bar->drawn)
        fputs(CLEAR_LINE, stderr);
}
