/* assay serve: the web app and the APIs, with their store, queue and runner. */
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "app/accounts/demo.h"
#include "app/accounts/sessions.h"
#include "app/service/service.h"
#include "cli/command.h"
#include "http/server.h"

static gboolean reset_demo;

static bool greet(const char *url, GError **error) {
    json_auto_t *accounts = setting_enabled("demo") ? demo_prepare(error) : NULL;
    g_autofree char *link = session_setup_link(error);
    if (*error)
        return false;
    JSON_EACH (account, accounts)
        printf("%-10s %-23s %s\n", json_text_at(account, "role"), json_text_at(account, "email"),
               json_text_at(account, "password"));
    if (link)
        printf("Make the first admin, within a day: %s\n", link);
    printf("assay is serving %s\n", url);
    return fflush(stdout) == 0;
}

static int run(char **operands, GError **error) {
    if (*operands)
        return fail(error, ERROR_INPUT, "serve takes no operand");
    if (reset_demo && !setting_enabled("demo"))
        return fail(error, ERROR_INPUT, "--reset-demo goes with --demo");
    /* A file that may not grow is then a failed write, as on a full disk. */
    (void)signal(SIGXFSZ, SIG_IGN);
    /* Hundreds of threads that mostly wait would otherwise keep eight heaps a core. */
    mallopt(M_ARENA_MAX, 2 * (int)g_get_num_processors());
    g_autofree char *url =
        server_open(setting_enabled("demo") || setting_enabled("unsafe-no-sandbox"), error);
    if (!url || (setting_enabled("demo") && !demo_claim(reset_demo, error)) ||
        !service_start(url, error))
        return EXIT_FAILED;
    if (!greet(url, error)) {
        service_drain();
        service_stop(false);
        return EXIT_FAILED;
    }
    service_stop(server_run());
    /* Libraries must not clean up under the threads that are left. */
    _exit(EXIT_PASSED);
}

static const GOptionEntry options[] = {
    {"reset-demo", 0, 0, G_OPTION_ARG_NONE, &reset_demo, "Start the demo's data afresh", NULL},
    {0}};

const CliCommand serve_command = {"serve",
                                  "",
                                  "Serve the web app and the APIs",
                                  SETTINGS_RUN_CODE | SETTINGS_MODELS | SETTINGS_STORE |
                                      SETTINGS_SERVER,
                                  options,
                                  run};
