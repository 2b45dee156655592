#include "sandbox/confine/confine.h"

#include <stdio.h>
#include <unistd.h>

void require(bool ok, const char *action) {
    if (ok)
        return;
    dprintf(STDERR_FILENO, "%s: %m\n", action);
    _exit(125);
}
