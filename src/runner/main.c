/* assay-runner: takes jobs from the socket that is its stdin, and answers on the same. It has no
 * database and no key. When the socket closes, it ends its boxes, cleans up and exits. */
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/error.h"
#include "base/settings.h"
#include "runner/message.h"
#include "runner/pool.h"
#include "runner/slots.h"
#include "sandbox/cores.h"

static const Sandbox *host;

static void send_up(const Message *message) {
    static GMutex lock;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    /* If the dispatcher has gone, the reading side finds out too. */
    (void)message_send(STDIN_FILENO, message);
}

static void report(uint64_t id, Outcome *taken) {
    g_autoptr(Outcome) outcome = taken;
    outcome->isolation = g_strdup(sandbox_isolation(host));
    outcome->accounting = g_strdup(sandbox_accounting(host));
    g_autoptr(Message) message = message_of_outcome(id, outcome);
    send_up(message);
}

static void obey(const Message *message) {
    if (message->type == MESSAGE_CANCEL) {
        slots_cancel(message->id);
        return;
    }
    g_autoptr(GError) error = NULL;
    Job *job = message_to_job(message, &error);
    if (job)
        slots_submit(message->id, job);
    else
        report(message->id, outcome_unavailable(error->message));
}

static Sandbox *open_sandbox(GError **error) {
    g_autoptr(Message) configuration = message_receive(stdin, error);
    if (!configuration || !settings_load(error))
        return NULL;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (unsigned i = 0; i < configuration->blobs->len; i++) {
        Span span = bytes_span(configuration->blobs->pdata[i]);
        g_autofree char *path = g_strndup(span.data, span.size);
        g_strv_builder_add(builder, path);
    }
    g_auto(GStrv) hidden = g_strv_builder_end(builder);
    return sandbox_open((const char *const *)hidden, setting_enabled("unsafe-no-sandbox"), error);
}

static void greet(const char *key, const char *text, unsigned slots) {
    g_autoptr(Message) hello = message_new(MESSAGE_HELLO, 0);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    json_object_set_new(hello->body, key, json_string(valid));
    json_object_set_new(hello->body, "slots", json_integer(slots));
    send_up(hello);
}

static void warn_if_weaker(const Sandbox *sandbox) {
    static const char *const warnings[] = {
        [TIER_LANDLOCK] =
            "namespaces are unavailable, so code is confined with Landlock; see \"assay doctor\"",
        [TIER_NONE] = "--unsafe-no-sandbox: code runs with your rights and no isolation",
    };
    if (warnings[sandbox->tier])
        g_printerr("assay: %s\n", warnings[sandbox->tier]);
}

/* A request to stop takes the same way out as the dispatcher's leaving. */
static void hang_up(G_GNUC_UNUSED int number) {
    shutdown(STDIN_FILENO, SHUT_RDWR);
}

static void prepare_process(void) {
    umask(022);
    (void)signal(SIGPIPE, SIG_IGN);
    const struct sigaction stop = {.sa_handler = hang_up, .sa_flags = SA_RESTART};
    sigaction(SIGTERM, &stop, NULL);
    sigaction(SIGINT, &stop, NULL);
    sigaction(SIGHUP, &stop, NULL);
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}

int main(void) {
    prepare_process();
    g_autoptr(GError) error = NULL;
    g_autoptr(Sandbox) sandbox = open_sandbox(&error);
    if (!sandbox) {
        greet("error", error ? error->message : "assay-runner is started by assay", 0);
        return ERROR_UNAVAILABLE;
    }
    host = sandbox;
    warn_if_weaker(sandbox);
    unsigned slots = setting_text("jobs") ? (unsigned)setting_number("jobs") : cores_available();
    greet("shortfalls", sandbox->shortfalls->str, slots);
    pool_open(sandbox, slots);
    slots_start(slots, report);
    for (Message *message; (message = message_receive(stdin, &error)); message_free(message))
        obey(message);
    if (error)
        g_printerr("assay-runner: %s\n", error->message);
    hang_up(0);
    slots_stop();
    pool_close();
    return error ? ERROR_INPUT : 0;
}
