/* assay doctor: proves each protection and each language with a real run. */
#include <jansson.h>
#include <stdio.h>

#include "app/checkup.h"
#include "base/error.h"
#include "base/list.h"
#include "base/terminal.h"
#include "cli/command.h"

static gboolean as_json;

static void print_finding(const Finding *finding) {
    if (as_json) {
        json_auto_t *line = json_pack("{ss sb ss}", "check", finding->subject, "ok",
                                      finding->state == FINDING_PROVED, "detail", finding->detail);
        json_dumpf(line, stdout, 0);
        putchar('\n');
        return;
    }
    static const char *const marks[] = {
        [FINDING_PROVED] = "ok", [FINDING_ABSENT] = "off", [FINDING_FAILED] = "FAILED"};
    g_autofree char *detail = terminal_safe(finding->detail);
    printf("%-7s%-13s%s\n", marks[finding->state], finding->subject, detail);
}

static int run(char **operands, GError **error) {
    if (*operands)
        return fail(error, ERROR_INPUT, "doctor takes no operand");
    g_autoptr(GPtrArray) findings = checkup_run(error);
    int status = EXIT_PASSED;
    FOR_EACH (Finding, finding, findings) {
        print_finding(finding);
        if (finding->state == FINDING_FAILED)
            status = EXIT_FAILED;
    }
    return status;
}

static const GOptionEntry options[] = {
    {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print JSON Lines", NULL}, {0}};

const CliCommand doctor_command = {
    "doctor",        "",      "Prove each protection and each language with a real run",
    SETTINGS_RUNNER, options, run};
