#include "app/evaluation/export.h"
#include "base/error.h"
#include "base/list.h"
#include "cli/command.h"
#include "cli/score_text.h"

static struct {
    Exporter exporter;
    char *path;
} formats[] = {{export_html}, {export_csv}, {export_junit}};
static gboolean as_json;

static const GOptionEntry options[] = {
    {"html", 0, 0, G_OPTION_ARG_FILENAME, &formats[0].path,
     "Write one page with charts and every sample (- for stdout)", "FILE"},
    {"csv", 0, 0, G_OPTION_ARG_FILENAME, &formats[1].path, "Write a row for each sample", "FILE"},
    {"junit", 0, 0, G_OPTION_ARG_FILENAME, &formats[2].path, "Write JUnit XML", "FILE"},
    {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print a line of JSON for each model"},
    {0},
};

static int run(char **operands, GError **error) {
    if (!*operands)
        return fail(error, ERROR_INPUT, "name a folder that \"assay eval --out\" wrote");
    g_autoptr(GPtrArray) runs = runs_load(operands, error);
    if (!runs)
        return ERROR_INPUT;
    bool exported = false;
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (formats[i].path && !export_to_path(formats[i].exporter, formats[i].path, runs, error))
            return ERROR_INPUT;
        exported |= formats[i].path != NULL;
    }
    FOR_EACH (Scoreboard, scores, as_json || !exported ? runs : NULL) {
        fputs(as_json || scores == runs->pdata[0] ? "" : "\n", stdout);
        (as_json ? print_scores_as_json : print_scores)(scores);
    }
    return EXIT_PASSED;
}

const CliCommand report_command = {
    .name = "report",
    .operands = "DIR...",
    .summary = "Show evaluations again, or export them as HTML, CSV or JUnit XML",
    .options = options,
    .run = run,
};
