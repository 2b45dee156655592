#include <locale.h>
#include <stdio.h>

#include "base/error.h"
#include "base/terminal.h"
#include "cli/command.h"

const CliCommand *const cli_commands[] = {
    &grade_command,
    &check_command,
    &eval_command,
    &compare_command,
    &report_command,
    &models_command,
    &similar_command,
    &doctor_command,
    &serve_command,
    &runner_command,
    &token_command,
    &backup_command,
    &restore_command,
    &move_command,
    &openapi_command,
    &manual_command,
    NULL,
};

static void print_usage(FILE *stream) {
    fputs("Usage: assay COMMAND [OPTION...]\n\n"
          "Runs untrusted code against tests in a sandbox and reports evidence.\n\n",
          stream);
    for (size_t i = 0; cli_commands[i]; i++)
        fprintf(stream, "  %-9s %s\n", cli_commands[i]->name, cli_commands[i]->summary);
    fputs("\n\"assay COMMAND --help\" lists a command's options.\n", stream);
}

static const CliCommand *find_command(const char *name) {
    for (size_t i = 0; cli_commands[i]; i++)
        if (g_str_equal(cli_commands[i]->name, name))
            return cli_commands[i];
    return NULL;
}

static int run_command(const CliCommand *command, int argc, char **argv, GError **error) {
    g_autofree char *name = g_strconcat("assay ", command->name, NULL);
    g_set_prgname(name);
    g_auto(GStrv) operands = NULL;
    const GOptionEntry remaining[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &operands}, {0}};
    g_autoptr(GOptionContext) context = g_option_context_new(command->operands);
    g_option_context_set_summary(context, command->summary);
    g_option_context_add_main_entries(context, remaining, NULL);
    if (command->options)
        g_option_context_add_main_entries(context, command->options, NULL);
    settings_add_flags(context, command->settings);
    if (!g_option_context_parse(context, &argc, &argv, error) || !settings_load(error))
        return ERROR_INPUT;
    return command->run(operands ? operands : (char *[]){NULL}, error);
}

int main(int argc, char **argv) {
    /* assay reads and writes UTF-8, whatever the locale. */
    (void)setlocale(LC_CTYPE, "C.UTF-8");
    const char *word = argc > 1 ? argv[1] : "";
    if (g_str_equal(word, "--version"))
        return puts("assay " ASSAY_VERSION) < 0;
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, word)) {
        print_usage(stdout);
        return EXIT_PASSED;
    }
    const CliCommand *command = find_command(word);
    if (!command) {
        if (*word)
            fprintf(stderr, "assay: there is no command \"%s\"\n\n", word);
        print_usage(stderr);
        return ERROR_INPUT;
    }
    g_autoptr(GError) error = NULL;
    int status = run_command(command, argc - 1, argv + 1, &error);
    if (!error && (fflush(stdout) != 0 || ferror(stdout)))
        fail_errno(&error, ERROR_UNAVAILABLE, "cannot write the results");
    if (!error)
        return status;
    g_autofree char *message = terminal_safe(error->message);
    fprintf(stderr, "assay: %s\n", message);
    return g_error_matches(error, ASSAY_ERROR, ERROR_UNAVAILABLE) ? ERROR_UNAVAILABLE : ERROR_INPUT;
}
