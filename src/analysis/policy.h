/* What a source reaches for outside its task. These are read from imports and calls, dead or not,
 * and never from strings or comments. They explain; the sandbox is what contains. */
#pragma once

#include <jansson.h>

#include "analysis/syntax.h"

#define FLAG_PROCESS "process-execution"
#define FLAG_BOUNDARY "io-boundary"
#define FLAG_SECRET "hardcoded-secret"
#define FLAG_UNSAFE "unsafe-call"

/* Both lists take {type, line, message}. A violation, which blocks the source, is a flag too. */
void policy_check_access(const Syntax *syntax, json_t *violations, json_t *flags);
/* Whether the source has the shape that the solve contract asks for. */
void policy_check_contract(const Syntax *syntax, json_t *violations);
void policy_find_secrets(const Syntax *syntax, json_t *flags);

/* Adds a finding, unless the list has many of that type or the same one. `line` is 0 for none. */
void findings_add(json_t *findings, const char *type, unsigned line, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
bool findings_have(const json_t *findings, const char *type);
