/* assay openapi: the document that a server gives at /openapi.json. */
#include <stdio.h>

#include "cli/command.h"
#include "http/router.h"

static int run(char **operands, GError **error) {
    if (*operands)
        return fail(error, ERROR_INPUT, "openapi takes no operand");
    if (!router_load(error))
        return EXIT_FAILED;
    g_autofree char *text = json_to_text(router_document());
    return puts(text) < 0;
}

const CliCommand openapi_command = {
    "openapi", "", "Print the OpenAPI document of the server's APIs", 0, NULL, run};
