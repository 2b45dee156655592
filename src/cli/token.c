/* assay token create: an API token, straight from the store. */
#include <stdio.h>

#include "app/accounts/users.h"
#include "app/service/data_folder.h"
#include "cli/command.h"
#include "store/db.h"

static char *role_text, *organisation;

static int run(char **operands, GError **error) {
    if (g_strv_length(operands) != 2 || !g_str_equal(operands[0], "create") || !*operands[1] ||
        !g_utf8_validate(operands[1], -1, NULL))
        return fail(error, ERROR_INPUT, "usage: assay token create NAME --role ROLE");
    Role role;
    if (!role_parse(role_text, &role))
        return fail(error, ERROR_INPUT, "--role must be member, candidate, employer or admin");
    if (!store_open(STORE_VISIT, error))
        return EXIT_FAILED;
    g_autofree char *token = user_token_by_name(operands[1], role, organisation, error);
    db_close();
    return token ? puts(token) < 0 : EXIT_FAILED;
}

static const GOptionEntry options[] = {
    {"role", 0, 0, G_OPTION_ARG_STRING, &role_text, "member, candidate, employer or admin", "ROLE"},
    {"organisation", 0, 0, G_OPTION_ARG_STRING, &organisation,
     "The account's organisation, by name or id (a new one of its own)", "NAME"},
    {0}};

const CliCommand token_command = {
    "token",        "create NAME", "Print a new API token for an account, which is made if need be",
    SETTINGS_STORE, options,       run};
