/* Finds the JDK and the jars, and what a box must see for them to work. */
#include "runner/languages/java.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/list.h"
#include "base/pattern.h"
#include "base/settings.h"

enum {
    OLDEST_RELEASE = 17
};

static char *first_group(const char *pattern, const char *text) {
    return pattern_capture((Span){text, strlen(text)}, pattern);
}

static bool exists_in(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static char *find_home(const char *javac, GError **error) {
    g_autofree char *real = realpath(javac, NULL);
    g_autofree char *home = g_canonicalize_filename("../..", real ? real : javac);
    if (exists_in(home, "lib/modules"))
        return g_steal_pointer(&home);
    /* A version manager's shim. The JVM behind it names its image when it loads a class. */
    const char *argv[] = {javac, "-J-Xlog:class+path=info", "-version", NULL};
    g_autofree char *log = toolchain_ask(argv, error);
    char *found = log ? first_group("bootstrap loader class path=(.+)/lib/modules", log) : NULL;
    if (log && !found)
        fail(error, ERROR_UNAVAILABLE, "%s is not part of a JDK, version %d or later", javac,
             OLDEST_RELEASE);
    return found;
}

static char *read_version(const char *home, GError **error) {
    g_autofree char *path = g_build_filename(home, "release", NULL);
    g_autofree char *text = NULL;
    g_autofree char *version = g_file_get_contents(path, &text, NULL, NULL)
                                   ? first_group("^JAVA_VERSION=\"(.+)\"", text)
                                   : NULL;
    if (version && g_ascii_strtoll(version, NULL, 10) >= OLDEST_RELEASE)
        return g_steal_pointer(&version);
    fail(error, ERROR_UNAVAILABLE, "the JDK in %s is version %s; set --javac to one of %d or later",
         home, version ? version : "unknown", OLDEST_RELEASE);
    return NULL;
}

/* Debian keeps a JDK's configuration in /etc, and conda its shared libraries in the prefix. */
static void expose_jdk(Toolchain *toolchain, const char *home) {
    toolchain_expose(toolchain, home);
    g_autofree char *link = g_build_filename(home, "conf/security/java.security", NULL);
    g_autofree char *target = realpath(link, NULL);
    if (target && !g_str_has_prefix(target, home)) {
        g_autofree char *configuration = g_canonicalize_filename("../..", target);
        toolchain_expose(toolchain, configuration);
    }
    if (exists_in(home, "../../conda-meta")) {
        g_autofree char *libraries = g_canonicalize_filename("..", home);
        toolchain_expose(toolchain, libraries);
    }
}

static int compare_paths(const void *a, const void *b) {
    return g_strcmp0(*(char *const *)a, *(char *const *)b);
}

static void add_jars(GPtrArray *jars, const char *path) {
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        g_ptr_array_add(found, g_strdup(path));
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        if (g_str_has_suffix(name, ".jar") && name[0] != '.')
            g_ptr_array_add(found, g_build_filename(path, name, NULL));
    g_ptr_array_sort(found, compare_paths);
    g_ptr_array_extend_and_steal(jars, g_steal_pointer(&found));
}

static bool add_user_jars(Toolchain *toolchain, GPtrArray *jars, GError **error) {
    g_auto(GStrv) paths = setting_list("java-libraries");
    for (char **path = paths; *path; path++) {
        g_autofree char *real = realpath(*path, NULL);
        if (!real)
            return fail_errno(error, ERROR_UNAVAILABLE, "--java-libraries: %s", *path);
        guint first = jars->len;
        add_jars(jars, real);
        for (guint i = first; i < jars->len; i++)
            toolchain_expose(toolchain, jars->pdata[i]);
    }
    return true;
}

bool java_locate(Toolchain *toolchain, GError **error) {
    g_autofree char *javac = toolchain_find("javac", error);
    g_autofree char *home = javac ? find_home(javac, error) : NULL;
    g_autofree char *version = home ? read_version(home, error) : NULL;
    g_autoptr(GPtrArray) jars = g_ptr_array_new_null_terminated(0, g_free, true);
    add_jars(jars, toolchain->libraries);
    if (!version || !add_user_jars(toolchain, jars, error))
        return false;

    GString *description = g_string_new(NULL);
    g_string_printf(description, "JDK %s", version);
    g_autoptr(GString) class_path = g_string_new(NULL);
    FOR_EACH (char, jar, jars) {
        g_autofree char *library =
            first_group("/((?:junit-jupiter-api|assertj-core)-.+)\\.jar", jar);
        if (library)
            g_string_append_printf(description, ", %s", library);
        g_string_append_printf(class_path, ":%s", jar);
        toolchain_depend(toolchain, jar);
    }
    toolchain->version = g_string_free(description, false);

    g_autofree char *image = g_build_filename(home, "lib/modules", NULL);
    g_autofree char *programs = g_build_filename(home, "bin", NULL);
    toolchain_depend(toolchain, image);
    g_ptr_array_add(toolchain->search_path, g_steal_pointer(&programs));
    expose_jdk(toolchain, home);
    toolchain_remember(toolchain, "home", home);
    toolchain_remember(toolchain, "jars", class_path->str);
    return true;
}
