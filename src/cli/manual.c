/* assay manual: the man page and the shells' completions, from the tables behind --help. */
#include <stdio.h>

#include "base/error.h"
#include "base/settings_table.h"
#include "cli/command.h"

/* A command's flags: its own, then its settings if asked for. It ends with an empty row. */
static GOptionEntry *flags_of(const CliCommand *command, bool with_settings) {
    GArray *flags = g_array_new(true, true, sizeof(GOptionEntry));
    for (const GOptionEntry *own = command->options; own && own->long_name; own++)
        g_array_append_vals(flags, own, 1);
    for (const Setting *row = settings_table; with_settings && row->name; row++) {
        GOptionEntry flag = {row->name, .description = row->help,
                             .arg_description = row->placeholder};
        if (row->group & command->settings)
            g_array_append_val(flags, flag);
    }
    const GOptionEntry file = {"settings", .description = "The settings file",
                               .arg_description = "FILE"};
    if (with_settings)
        g_array_append_val(flags, file);
    return (GOptionEntry *)g_array_free(flags, false);
}

/* Prints `format` with `text` for its %s, after replacing each of the pairs in `escapes`. */
static void print_escaped(const char *format, const char *text, const char *const *escapes) {
    g_autoptr(GString) escaped = g_string_new(text);
    for (; *escapes; escapes += 2)
        g_string_replace(escaped, escapes[0], escapes[1], 0);
    printf(format, escaped->str);
}

static void roff(const char *format, const char *text) {
    print_escaped(format, text, (const char *[]){"\\", "\\e", "-", "\\-", NULL});
}

static void print_item(const char *name, const char *placeholder, const char *help) {
    roff("\\fB\\-\\-%s\\fR", name);
    roff(placeholder ? " \\fI%s\\fR\n" : "%s\n", placeholder);
    roff("\\&%s\n", help);
}

static void print_man_command(const CliCommand *command) {
    printf(".SS assay %s", command->name);
    roff(*command->operands ? " %s\n" : "%s\n", command->operands);
    roff("%s.\n", command->summary);
    g_autofree GOptionEntry *flags = flags_of(command, false);
    for (const GOptionEntry *flag = flags; flag->long_name; flag++) {
        puts(".TP");
        if (flag->short_name)
            printf("\\fB\\-%c\\fR, ", flag->short_name);
        print_item(flag->long_name, flag->arg_description, flag->description);
    }
}

static void print_man_setting(const Setting *row) {
    puts(".TP");
    print_item(row->name, row->placeholder, row->help);
    if (row->fallback)
        roff("(%s)\n", row->fallback);
    const char *before = ".br\nFor ";
    for (const CliCommand *const *command = cli_commands; *command; command++) {
        if ((*command)->settings & row->group) {
            printf("%s%s", before, (*command)->name);
            before = ", ";
        }
    }
    puts(*before == ',' ? "." : "\\&");
}

static void print_man(void) {
    puts(".TH ASSAY 1 \"\" \"assay " ASSAY_VERSION "\"\n"
         ".SH NAME\nassay \\- run untrusted code against tests in a sandbox\n"
         ".SH SYNOPSIS\n\\fBassay\\fR \\fICOMMAND\\fR [\\fIOPTION\\fR...]\n"
         ".SH COMMANDS");
    for (const CliCommand *const *command = cli_commands; *command; command++)
        print_man_command(*command);
    puts(".SH SETTINGS\nA setting is a flag (\\fB\\-\\-time\\-limit 5\\fR), a variable\n"
         "(\\fBASSAY_TIME_LIMIT=5\\fR) or a line (\\fBtime\\-limit = 5\\fR) of\n"
         "\\fI~/.config/assay/settings\\fR, in that order of precedence.\n"
         "\\fB\\-\\-settings\\fR or \\fBASSAY_SETTINGS\\fR names another file.");
    for (const Setting *row = settings_table; row->name; row++)
        print_man_setting(row);
    puts(".SH EXIT STATUS\n0 for success, 1 if a solution or a check failed, 2 for bad usage or\n"
         "input, and 3 if the runner or a provider is unavailable.\n"
         ".SH SEE ALSO\nThe manual in \\fIshare/doc/assay\\fR.");
}

static void print_bash(void) {
    fputs("_assay() {\n    local word=${COMP_WORDS[COMP_CWORD]} choices=\n"
          "    if [ \"$COMP_CWORD\" = 1 ]; then\n        choices='--help --version",
          stdout);
    for (const CliCommand *const *command = cli_commands; *command; command++)
        printf(" %s", (*command)->name);
    puts("'\n    elif [[ $word == -* ]]; then\n        case ${COMP_WORDS[1]} in");
    for (const CliCommand *const *command = cli_commands; *command; command++) {
        printf("        %s) choices='--help", (*command)->name);
        g_autofree GOptionEntry *flags = flags_of(*command, true);
        for (const GOptionEntry *flag = flags; flag->long_name; flag++)
            printf(" --%s", flag->long_name);
        puts("' ;;");
    }
    puts("        esac\n    fi\n    mapfile -t COMPREPLY < <(compgen -W \"$choices\" -- "
         "\"$word\")\n}\n"
         "complete -o default -F _assay assay");
}

static void print_zsh(void) {
    const char *const escapes[] = {"'", "'\\''", "[", "\\[", "]", "\\]", ":", "\\:", NULL};
    puts("#compdef assay\nif ((CURRENT == 2)); then\n    local -a subcommands=(");
    for (const CliCommand *const *command = cli_commands; *command; command++) {
        printf("        '%s:", (*command)->name);
        print_escaped("%s'\n", (*command)->summary, escapes);
    }
    puts("    )\n    _describe command subcommands\n    return\nfi\n"
         "shift words\n((CURRENT--))\ncase $words[1] in");
    for (const CliCommand *const *command = cli_commands; *command; command++) {
        printf("%s) _arguments", (*command)->name);
        g_autofree GOptionEntry *flags = flags_of(*command, true);
        for (const GOptionEntry *flag = flags; flag->long_name; flag++) {
            printf(" \\\n    '*--%s", flag->long_name);
            print_escaped(flag->arg_description ? "=[%s]:value:_files'" : "[%s]'",
                          flag->description, escapes);
        }
        puts(" \\\n    '*:file:_files' ;;");
    }
    puts("esac");
}

static void print_fish(void) {
    const char *const escapes[] = {"\\", "\\\\", "'", "\\'", NULL};
    for (const CliCommand *const *command = cli_commands; *command; command++) {
        printf("complete -c assay -f -n __fish_use_subcommand -a %s", (*command)->name);
        print_escaped(" -d '%s'\n", (*command)->summary, escapes);
        g_autofree GOptionEntry *flags = flags_of(*command, true);
        for (const GOptionEntry *flag = flags; flag->long_name; flag++) {
            printf("complete -c assay -n '__fish_seen_subcommand_from %s' -l %s%s",
                   (*command)->name, flag->long_name, flag->arg_description ? " -r" : "");
            print_escaped(" -d '%s'\n", flag->description, escapes);
        }
    }
}

static int run(char **operands, GError **error) {
    static const struct {
        const char *name;
        void (*print)(void);
    } formats[] = {
        {"man", print_man}, {"bash", print_bash}, {"zsh", print_zsh}, {"fish", print_fish}};
    for (size_t i = 0; g_strv_length(operands) == 1 && i < G_N_ELEMENTS(formats); i++) {
        if (g_str_equal(*operands, formats[i].name)) {
            formats[i].print();
            return EXIT_PASSED;
        }
    }
    return fail(error, ERROR_INPUT, "usage: assay manual man|bash|zsh|fish");
}

const CliCommand manual_command = {"manual", "man|bash|zsh|fish",
                                   "Print the man page, or a shell's completions", .run = run};
