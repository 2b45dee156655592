/* What the files of the JavaScript and TypeScript drivers share. */
#pragma once

#include "runner/program.h"

bool node_locate(Toolchain *toolchain, GError **error);
/* The same, and leaves the fact "esbuild". */
bool typescript_locate(Toolchain *toolchain, GError **error);
bool node_command(Task *task, const Limits *limits, Command *command, GError **error);

/* Replaces each TypeScript file in the two lists with a .js file of the same stem, and adds its
 * source map to the parcel. Types are removed, not checked. */
bool typescript_compile(Task *task, GPtrArray *solution, GPtrArray *tests, Program *program,
                        GError **error);
