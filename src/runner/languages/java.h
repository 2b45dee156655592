/* What the Java driver's files share. */
#pragma once

#include "runner/program.h"

/* Leaves two facts: "home", the JDK's folder, and "jars", each library after a colon. */
bool java_locate(Toolchain *toolchain, GError **error);

/* Each role has a main class and a class-data archive of its own. */
typedef enum {
    JAVA_CASES = TEST_CASES,
    JAVA_UNIT = TEST_UNIT,
    JAVA_SCRIPT = TEST_SCRIPT,
    JAVA_COMPILER,
} JavaRole;

/* Fills in a JVM's arguments, building the harness and the role's archive on first use. */
bool java_command(const Toolchain *toolchain, JavaRole role, int64_t memory_kb, Command *command,
                  GError **error);
