/* restricted [namespaces] [landlock] -- COMMAND...: runs a command as on a host that denies those,
 * the way a container's seccomp profile does. */
#include <errno.h>
#include <sched.h>
#include <seccomp.h>
#include <string.h>
#include <unistd.h>

static int deny(scmp_filter_ctx filter, const char *what) {
    if (strcmp(what, "landlock") == 0)
        return seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(landlock_create_ruleset),
                                0);
    int result = seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(unshare), 0) |
                 seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(mount), 0) |
                 seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(clone3), 0);
    static const scmp_datum_t flags[] = {CLONE_NEWUSER, CLONE_NEWNS, CLONE_NEWPID};
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
        result |= seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(clone), 1,
                                   SCMP_A0(SCMP_CMP_MASKED_EQ, flags[i], flags[i]));
    return result;
}

int main(int argc, char **argv) {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    int at = 1, result = 0;
    for (; at < argc && strcmp(argv[at], "--") != 0; at++)
        result |= deny(filter, argv[at]);
    if (result == 0 && at + 1 < argc && seccomp_load(filter) == 0)
        execvp(argv[at + 1], argv + at + 1);
    return 127;
}
