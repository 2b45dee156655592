#include <fcntl.h>

#include "base/folder.h"
#include "sandbox/view_plan.h"

static char *root;

static GPtrArray *beneath_root(const char *names) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) split = g_strsplit(names, " ", -1);
    for (char **name = split; *name; name++) {
        char *path = g_build_filename(root, *name, NULL);
        g_mkdir_with_parents(path, 0755);
        g_ptr_array_add(paths, path);
    }
    return paths;
}

/* The steps that concern this test's folders, with `words` words to each. */
static char *own_steps(GStrv taken, int words) {
    g_auto(GStrv) steps = taken;
    g_autoptr(GPtrArray) own = g_ptr_array_new_null_terminated(0, NULL, true);
    for (char **step = steps; *step; step++) {
        if (!g_str_has_prefix(*step, root))
            continue;
        if (words == 2)
            g_ptr_array_add(own, step[-1]);
        g_ptr_array_add(own, *step + strlen(root) + 1);
    }
    return own->len ? g_strjoinv(" ", (char **)own->pdata) : g_strdup("");
}

static void test_nesting(void) {
    static const struct {
        const char *exposed, *hidden, *mounts, *readable;
    } rows[] = {
        {"a a/lib", "b", "bind a", "a"},
        {"home/tool", "home", "bind home/tool", "home/tool"},
        {"c c/lib", "c/tests", "bind c mask c/tests", "c/lib"},
        {"d d/home/tool", "d/home", "bind d mask d/home bind d/home/tool", "d/home/tool"},
        {"e", "e", "", ""},
        {"f", "f-tests", "bind f", "f"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(GPtrArray) exposed = beneath_root(rows[i].exposed);
        g_autoptr(GPtrArray) hidden = beneath_root(rows[i].hidden);
        g_autofree char *mounts = own_steps(view_plan_mounts(exposed, hidden), 2);
        g_autofree char *readable = own_steps(view_plan_readable(exposed, hidden), 1);
        g_assert_cmpstr(mounts, ==, rows[i].mounts);
        g_assert_cmpstr(readable, ==, rows[i].readable);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    root = g_dir_make_tmp("view-XXXXXX", NULL);
    g_test_add_func("/view/the inner claim wins", test_nesting);
    int status = g_test_run();
    (void)folder_remove(AT_FDCWD, root);
    return status;
}
