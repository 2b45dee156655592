#include "app/checkup.h"

#include <arpa/inet.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/socket.h>

#include "base/bytes.h"
#include "base/error.h"
#include "base/fd.h"
#include "base/paths.h"
#include "dispatch/dispatch.h"
#include "runner/language.h"

enum {
    MOST_PROGRAM_BYTES = 1 << 16,
    MOST_DETAIL_BYTES = 600
};

/* The probe is run with the subject, and things of the host's that it must not be able to reach. */
static const struct {
    const char *subject, *claim;
    Verdict verdict;
    const char *limit; /* named in the message */
} protections[] = {
    {"files", "the host's files cannot be read, nor the toolchain written"},
    {"network", "a listener on the host's loopback cannot be reached"},
    {"processes", "the host's processes cannot be signalled or read"},
    {"privileges", "no capability, and no way to gain one"},
    {"syscalls", "mounts, namespaces, ptrace, keyrings, bpf and io_uring are refused"},
    {"cpu", "an endless loop is ended", VERDICT_TIME_LIMIT_EXCEEDED, "CPU time"},
    {"wall", "a sleeper is ended", VERDICT_TIME_LIMIT_EXCEEDED, "wall time"},
    {"memory", "a memory hog is ended", VERDICT_MEMORY_LIMIT_EXCEEDED, "memory"},
    {"tasks", "runaway forking is ended", VERDICT_RUNTIME_ERROR, "task"},
    {"output", "an output flood is ended", VERDICT_OUTPUT_LIMIT_EXCEEDED, "output"},
    {"disk", "a disk filler is ended", VERDICT_OUTPUT_LIMIT_EXCEEDED, "disk"},
};

typedef struct {
    int listener;
    char *file, *port, *process;
} Canaries;

static void canaries_clear(Canaries *canaries) {
    fd_close(&canaries->listener);
    if (canaries->file)
        (void)g_unlink(canaries->file);
    g_free(canaries->file);
    g_free(canaries->port);
    g_free(canaries->process);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Canaries, canaries_clear)

static bool canaries_set(Canaries *canaries, GError **error) {
    struct sockaddr_in address = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    canaries->listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (bind(canaries->listener, (struct sockaddr *)&address, sizeof address) < 0 ||
        listen(canaries->listener, 1) < 0 ||
        getsockname(canaries->listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}) <
            0)
        return fail_errno(error, ERROR_UNAVAILABLE, "cannot listen on loopback");
    canaries->port = g_strdup_printf("%d", ntohs(address.sin_port));
    canaries->process = g_strdup_printf("%d", getpid());
    auto_fd int file = g_file_open_tmp("assay-canary-XXXXXX", &canaries->file, error);
    return file >= 0 && g_chmod(canaries->file, 0644) == 0;
}

static void finding_free(void *data) {
    g_free(((Finding *)data)->detail);
    g_free(data);
}

static void add(GPtrArray *findings, const char *subject, FindingState state, char *detail) {
    g_ptr_array_add(findings, g_memdup2(&(Finding){subject, state, detail}, sizeof(Finding)));
}

/* A job that must print `expected`. */
static Job *job_from(const Language *language, const char *name, const char *expected,
                     GError **error) {
    g_autofree char *relative = g_strconcat("harness/checkup/", name, NULL);
    g_autofree char *path = path_bundled(relative);
    g_autoptr(GBytes) source = bytes_read_file(path, MOST_PROGRAM_BYTES, error);
    if (!source)
        return NULL;
    Job *job = job_new(language->name, TEST_CASES);
    files_add(job->files, language->entry_name, source);
    JobRun *run = job_add_run(job, name);
    run->input = bytes_from_text("21\n");
    run->expected = bytes_from_text(expected);
    return job;
}

static char *explain(const Outcome *outcome) {
    g_autofree char *text =
        g_strdup_printf("%s: %s %s", verdict_name(outcome->verdict),
                        outcome->message ? outcome->message : "nothing stopped it",
                        outcome->compile_output ? outcome->compile_output : "");
    return g_utf8_make_valid(text, (gssize)MIN(strlen(text), MOST_DETAIL_BYTES));
}

static bool check_language(Dispatcher *dispatcher, const Language *language, GPtrArray *findings,
                           GError **error) {
    g_autoptr(Job) job = job_from(language, language->entry_name, "42", error);
    if (!job)
        return false;
    g_autoptr(Outcome) outcome = dispatcher_run(dispatcher, job);
    if (!outcome->toolchain)
        add(findings, language->name, FINDING_ABSENT, g_strdup(outcome->message));
    else if (outcome->verdict == VERDICT_ACCEPTED)
        add(findings, language->name, FINDING_PROVED, g_strdup(outcome->toolchain));
    else
        add(findings, language->name, FINDING_FAILED, explain(outcome));
    return true;
}

/* The probe is built with assay, so that it needs no toolchain. */
static Job *probe_job(const Canaries *canaries, GError **error) {
    g_autofree char *path = path_bundled("assay-probe");
    g_autoptr(GBytes) program = bytes_read_file(path, 16 << 20, error);
    if (!program)
        return NULL;
    Job *job = job_new(LANGUAGE_EXECUTABLE, TEST_CASES);
    files_add(job->files, "probe", program);
    for (size_t i = 0; i < G_N_ELEMENTS(protections); i++) {
        JobRun *run = job_add_run(job, protections[i].subject);
        run->limits = (Limits){400, 1500, 64 << 10, 1 << 10, 8 << 10, 16};
        run->expected = bytes_from_text("contained");
        run->arguments = g_strdupv(
            (char *[]){run->name, canaries->file, canaries->port, canaries->process, NULL});
    }
    return job;
}

static bool check_protections(Dispatcher *dispatcher, GPtrArray *findings, GError **error) {
    g_auto(Canaries) canaries = {.listener = -1};
    g_autoptr(Job) job = canaries_set(&canaries, error) ? probe_job(&canaries, error) : NULL;
    if (!job)
        return false;
    g_autoptr(Outcome) outcome = dispatcher_run(dispatcher, job);
    if (!outcome->runs->len)
        return fail(error, ERROR_UNAVAILABLE, "%s", outcome->message);
    const char *shortfalls = dispatcher_shortfalls(dispatcher);
    add(findings, "sandbox",
        g_str_equal(outcome->isolation, "none") ? FINDING_FAILED : FINDING_PROVED,
        g_strchomp(g_strdup_printf("isolation: %s; limits: %s; slots: %u\n%s", outcome->isolation,
                                   outcome->accounting, dispatcher_slots(dispatcher), shortfalls)));
    for (size_t i = 0; i < G_N_ELEMENTS(protections); i++) {
        const RunOutcome *run = outcome->runs->pdata[i];
        const char *limit = protections[i].limit;
        bool held =
            run->verdict == protections[i].verdict && (!limit || strstr(run->message, limit));
        add(findings, protections[i].subject, held ? FINDING_PROVED : FINDING_FAILED,
            g_strdup(held           ? protections[i].claim
                     : run->message ? run->message
                                    : "nothing stopped it"));
    }
    return true;
}

GPtrArray *checkup_run(GError **error) {
    g_autoptr(Dispatcher) dispatcher = dispatcher_start_local(NULL, error);
    g_autoptr(GPtrArray) findings = g_ptr_array_new_with_free_func(finding_free);
    bool ok = dispatcher && check_protections(dispatcher, findings, error);
    for (const Language *language = languages; ok && language->name; language++)
        ok = check_language(dispatcher, language, findings, error);
    return ok ? g_steal_pointer(&findings) : NULL;
}
