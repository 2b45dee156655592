#include "sandbox/sandbox.h"

#include <fcntl.h>
#include <linux/landlock.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>

#include "base/error.h"
#include "base/fd.h"
#include "base/folder.h"
#include "base/paths.h"
#include "sandbox/box.h"
#include "sandbox/filter.h"

enum {
    LANDLOCK_ABI_WITH_SCOPES = 6
};

static const char *const tier_names[] = {"namespaces", "landlock", "none"};
static const char *const accounting_names[] = {"polling", "cgroup1", "cgroup2"};

/* The first row whose file holds its value names the likely cause. */
static const struct {
    const char *file, *key;
    int64_t value;
    const char *remedy;
} namespace_remedies[] = {
    {"/proc/sys/kernel/apparmor_restrict_unprivileged_userns", "", 1,
     "AppArmor restricts user namespaces: install the profile in deploy/apparmor"},
    {"/proc/sys/kernel/unprivileged_userns_clone", "", 0,
     "run: sudo sysctl kernel.unprivileged_userns_clone=1"},
    {"/proc/sys/user/max_user_namespaces", "", 0,
     "run: sudo sysctl user.max_user_namespaces=15000"},
    {"/proc/self/status", "Seccomp:", 2,
     "a container's seccomp profile is in force: with Docker, add --security-opt "
     "seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined"},
};

static const char *namespace_remedy(void) {
    for (size_t i = 0; i < G_N_ELEMENTS(namespace_remedies); i++)
        if (folder_read_number(AT_FDCWD, namespace_remedies[i].file, namespace_remedies[i].key) ==
            namespace_remedies[i].value)
            return namespace_remedies[i].remedy;
    return "use Linux 5.12 or later with user namespaces allowed, outside a chroot, and with an "
           "unmasked /proc";
}

static bool owns_every_user_id(void) {
    char map[256];
    return geteuid() == 0 && folder_read(AT_FDCWD, "/proc/self/uid_map", map, sizeof map) &&
           strstr(map, " 4294967295");
}

static bool claim_scratch_root(Sandbox *sandbox, GError **error) {
    g_autofree char *path = realpath(g_get_tmp_dir(), NULL);
    auto_fd int parent = path ? folder_open(AT_FDCWD, path) : -1;
    g_autofree char *name = NULL;
    if (parent >= 0)
        sandbox->scratch_root = folder_claim(parent, "assay-scratch-", folder_remove, &name);
    if (!name)
        return fail_errno(error, ERROR_UNAVAILABLE, "cannot make a folder in %s", g_get_tmp_dir());
    sandbox->scratch_root_path = g_build_filename(path, name, NULL);
    return true;
}

static bool run_trial(const Sandbox *sandbox, GError **error) {
    static const Limits limits = {10000, 60000, 65536, 64, 64, 8};
    static const char *const argv[] = {"/bin/true", NULL};
    g_autoptr(Launcher) launcher = launcher_start(sandbox, NULL, NULL, NULL, error);
    g_autoptr(Box) box = launcher ? box_open(launcher, error) : NULL;
    if (!box || !box_start(box, &(BoxStart){.argv = argv, .limits = &limits}, error) ||
        !box_watch(box, &(BoxWatch){.limits = &limits, .cancel_fd = -1}, error))
        return false;
    return box->report.exit_code == 0 || fail(error, ERROR_UNAVAILABLE, "a trial run failed");
}

static bool try_tier(Sandbox *sandbox, Tier tier, GError **error) {
    sandbox->tier = tier;
    fd_close(&sandbox->filter);
    if (tier != TIER_NONE &&
        (sandbox->filter = filter_compile(tier, sandbox->cgroups != NULL, error)) < 0)
        return false;
    return (tier == TIER_NAMESPACES || claim_scratch_root(sandbox, error)) &&
           run_trial(sandbox, error);
}

static bool try_landlock(Sandbox *sandbox, GError **error) {
    long abi = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    if (abi < 0)
        return fail_errno(error, ERROR_UNAVAILABLE, "the kernel does not offer it");
    sandbox->scopes_signals = abi >= LANDLOCK_ABI_WITH_SCOPES;
    return try_tier(sandbox, TIER_LANDLOCK, error);
}

static bool choose_tier(Sandbox *sandbox, GError **error) {
    g_autoptr(GError) namespaces = NULL;
    if (try_tier(sandbox, TIER_NAMESPACES, &namespaces))
        return true;
    g_autofree char *shortfall = g_strdup_printf("Namespaces are unavailable (%s). Remedy: %s.\n",
                                                 namespaces->message, namespace_remedy());
    g_string_append(sandbox->shortfalls, shortfall);
    g_autoptr(GError) landlock = NULL;
    return try_landlock(sandbox, &landlock) ||
           fail(error, ERROR_UNAVAILABLE,
                "this host cannot isolate code, so none is run.\n%sLandlock is unavailable (%s).\n"
                "For code that you trust, --unsafe-no-sandbox runs without isolation.",
                shortfall, landlock->message);
}

static void open_cgroups(Sandbox *sandbox) {
    g_autoptr(GError) error = NULL;
    if (!(sandbox->cgroups = cgroup_tree_open(&error)))
        g_string_append_printf(sandbox->shortfalls,
                               "No cgroup is writable (%s), so limits are enforced by polling "
                               "/proc and with resource limits.\n",
                               error->message);
}

Sandbox *sandbox_open(const char *const *hidden, bool unsafe, GError **error) {
    g_autoptr(Sandbox) sandbox = g_new0(Sandbox, 1);
    sandbox->filter = sandbox->scratch_root = -1;
    sandbox->shortfalls = g_string_new(NULL);
    sandbox->has_private_users = owns_every_user_id();
    sandbox->hidden = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(sandbox->hidden, g_strdup(g_get_home_dir()));
    /* Installed, their answers lie beneath /usr. */
    g_ptr_array_add(sandbox->hidden, path_bundled("examples"));
    for (; hidden && *hidden; hidden++)
        g_ptr_array_add(sandbox->hidden, g_strdup(*hidden));
    open_cgroups(sandbox);
    if (!sandbox->cgroups && access("/proc/thread-self/children", R_OK) < 0) {
        fail(error, ERROR_UNAVAILABLE,
             "limits cannot be enforced: no cgroup is writable, and the kernel was built without "
             "CONFIG_PROC_CHILDREN. Remedy: run assay in a delegated cgroup.");
        return NULL;
    }
    bool ok = unsafe ? try_tier(sandbox, TIER_NONE, error) : choose_tier(sandbox, error);
    return ok ? g_steal_pointer(&sandbox) : NULL;
}

void sandbox_free(Sandbox *sandbox) {
    if (!sandbox)
        return;
    if (sandbox->scratch_root_path)
        (void)folder_remove(AT_FDCWD, sandbox->scratch_root_path);
    cgroup_tree_free(sandbox->cgroups);
    fd_close(&sandbox->filter);
    fd_close(&sandbox->scratch_root);
    g_free(sandbox->scratch_root_path);
    g_ptr_array_unref(sandbox->hidden);
    g_string_free(sandbox->shortfalls, true);
    g_free(sandbox);
}

const char *sandbox_isolation(const Sandbox *sandbox) {
    return tier_names[sandbox->tier];
}

const char *sandbox_accounting(const Sandbox *sandbox) {
    return accounting_names[sandbox->cgroups ? sandbox->cgroups->version : 0];
}
