/* Times jobs through a runner that stays up, as a server's would.
 *
 *   bench-client latency CHALLENGE SOLUTION...   one at a time on an idle runner; prints each in ms
 *   bench-client empty-latency PROGRAM COUNT     the same for a program that is already built
 *   bench-client empty-throughput PROGRAM COUNT  all at once; prints nothing
 *   bench-client probe-throughput LANGUAGE COUNT the same for jobs that have no run
 */
#include <stdio.h>

#include "base/bytes.h"
#include "base/error.h"
#include "challenge/solution.h"
#include "challenge/suite.h"
#include "dispatch/dispatch.h"
#include "grading/grading.h"

#include "base/settings.h"

/* Long enough for the runtimes that are started ahead to come to rest. */
static void let_runner_settle(void) {
    const char *seconds = g_getenv("BENCH_PAUSE");
    g_usleep((gulong)(g_ascii_strtod(seconds ? seconds : "0.05", NULL) * G_USEC_PER_SEC));
}

static bool check(Outcome *taken, GError **error) {
    g_autoptr(Outcome) outcome = taken;
    return outcome->verdict == VERDICT_ACCEPTED ||
           fail(error, ERROR_UNAVAILABLE, "%s: %s", verdict_name(outcome->verdict),
                outcome->message);
}

static bool time_job(Dispatcher *dispatcher, const Job *job, GError **error) {
    let_runner_settle();
    int64_t start_us = g_get_monotonic_time();
    Outcome *outcome = dispatcher_run(dispatcher, job);
    printf("%.3f\n", (double)(g_get_monotonic_time() - start_us) / 1000);
    fflush(stdout);
    return check(outcome, error);
}

static bool time_solutions(Dispatcher *dispatcher, char **operands, GError **error) {
    g_autoptr(Suite) suite = suite_load(operands[0], error);
    bool ok = suite != NULL;
    for (char **path = operands + 1; ok && *path; path++) {
        Grading grading = {suite->challenges->pdata[0]};
        g_autoptr(GPtrArray) files =
            solution_read(grading.challenge, *path, &grading.variant, error);
        g_autoptr(Job) job = files ? grading_job(&grading, files) : NULL;
        ok = job && time_job(dispatcher, job, error);
    }
    return ok;
}

static void hand_over(Outcome *outcome, void *queue) {
    g_async_queue_push(queue, outcome);
}

static bool time_program(Dispatcher *dispatcher, char **operands, bool at_once, GError **error) {
    bool probing = language_find(operands[0]) != NULL;
    g_autoptr(GBytes) program =
        probing ? bytes_from_text("") : bytes_read_file(operands[0], 1 << 24, error);
    g_autoptr(Job) job = job_new(probing ? operands[0] : LANGUAGE_EXECUTABLE, TEST_CASES);
    files_add(job->files, "program", program);
    if (!probing)
        job_add_run(job, "empty");
    static GAsyncQueue *outcomes;
    outcomes = g_async_queue_new();
    gint64 count = g_ascii_strtoll(operands[1], NULL, 10);
    for (gint64 i = 0; at_once && i < count; i++)
        dispatcher_submit(dispatcher, job, hand_over, outcomes);
    bool ok = program != NULL;
    for (gint64 i = 0; ok && i < count; i++)
        ok = at_once ? check(g_async_queue_pop(outcomes), error) : time_job(dispatcher, job, error);
    return ok;
}

int main(int argc, char **argv) {
    if (argc < 4)
        return ERROR_INPUT;
    g_autoptr(GError) error = NULL;
    g_autoptr(Dispatcher) dispatcher =
        settings_load(&error) ? dispatcher_start(NULL, &error) : NULL;
    if (dispatcher &&
        (g_str_equal(argv[1], "latency")
             ? time_solutions(dispatcher, argv + 2, &error)
             : time_program(dispatcher, argv + 2, g_str_has_suffix(argv[1], "throughput"), &error)))
        return 0;
    g_printerr("bench-client: %s\n", error->message);
    return 1;
}
