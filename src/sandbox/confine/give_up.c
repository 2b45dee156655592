#include "sandbox/confine/confine.h"

#include <stdio.h>
#include <unistd.h>

noreturn void give_up(const char *action) {
    dprintf(STDERR_FILENO, "%s: %m\n", action);
    _exit(125);
}
