#include "base/error.h"
#include "base/list.h"
#include "base/terminal.h"
#include "cli/command.h"
#include "cli/score_text.h"
#include "llm/catalog.h"

static gboolean as_json;

static const GOptionEntry options[] = {
    {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print a line of JSON for each model"},
    {0},
};

static bool list(const Provider *provider) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) names = catalog_fetch(provider, &error);
    if (!names) {
        g_autofree char *message = terminal_safe(error->message);
        fprintf(stderr, "assay: %s\n", message);
        return false;
    }
    bool demo = provider->answer;
    FOR_EACH (char, name, names) {
        g_autofree char *label = g_strconcat(provider->name, "/", name, NULL);
        if (as_json)
            print_record(
                json_pack("{ss ss sb}", "model", label, "provider", provider->name, "demo", demo));
        else
            print_safely("%s%s\n", label, demo ? "  (a demo, not a model)" : "");
    }
    return true;
}

static void explain_unconfigured(void) {
    const char *heading = "\nNot configured, so not asked:\n";
    (void)fflush(stdout);
    for (const Provider *const *row = providers; *row; row++) {
        if (provider_is_configured(*row))
            continue;
        fprintf(stderr, "%s  %-17s set %s\n", heading, (*row)->name, provider_main_variable(*row));
        heading = "";
    }
}

static int run(char **operands, GError **error) {
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    for (char **name = operands; *name; name++) {
        const Provider *provider = provider_find(*name, error);
        if (!provider)
            return ERROR_INPUT;
        g_ptr_array_add(chosen, (void *)provider);
    }
    for (const Provider *const *row = providers; *row && !*operands; row++)
        if (provider_is_configured(*row))
            g_ptr_array_add(chosen, (void *)*row);
    bool all_answered = true;
    FOR_EACH (Provider, provider, chosen)
        all_answered &= list(provider);
    if (!*operands && !as_json)
        explain_unconfigured();
    return all_answered ? EXIT_PASSED : ERROR_UNAVAILABLE;
}

const CliCommand models_command = {
    .name = "models",
    .operands = "[PROVIDER...]",
    .summary = "List what each configured provider offers",
    .options = options,
    .run = run,
};
