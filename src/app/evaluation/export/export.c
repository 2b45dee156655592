#include "app/evaluation/export.h"

#include <sys/stat.h>

#include "app/evaluation/run_folder.h"
#include "base/error.h"
#include "base/list.h"

static bool belongs_to_run(const char *path, const Scoreboard *run) {
    static const char *const names[] = {RUN_MANIFEST, RUN_RESULTS, RUN_REPLIES, RUN_REPLACED};
    struct stat target, own;
    for (size_t i = 0; i < G_N_ELEMENTS(names) && stat(path, &target) == 0; i++) {
        g_autofree char *file = g_build_filename(run->folder, names[i], NULL);
        if (stat(file, &own) == 0 && own.st_dev == target.st_dev && own.st_ino == target.st_ino)
            return true;
    }
    return false;
}

bool export_to_path(Exporter exporter, const char *path, const GPtrArray *runs, GError **error) {
    if (g_str_equal(path, "-"))
        return exporter(stdout, runs, error);
    FOR_EACH (Scoreboard, run, runs)
        if (belongs_to_run(path, run))
            return fail(error, ERROR_INPUT, "%s is a part of the run; name another file", path);
    FILE *out = fopen(path, "we");
    if (!out)
        return fail_errno(error, ERROR_INPUT, "cannot write %s", path);
    bool exported = exporter(out, runs, error), written = !ferror(out);
    written &= fclose(out) == 0;
    return exported && (written || fail_errno(error, ERROR_UNAVAILABLE, "cannot write %s", path));
}

/* GLib writes control characters as references, which XML 1.0 forbids even so. */
void markup_print(FILE *out, const char *format, ...) {
    static GRegex *forbidden;
    if (g_once_init_enter(&forbidden))
        g_once_init_leave(&forbidden, g_regex_new("&#x[0-9a-f]+;|\\xef\\xbf[\\xbe\\xbf]",
                                                  G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL));
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *escaped = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_autofree char *text = g_regex_replace_literal(forbidden, escaped, -1, 0, "\uFFFD", 0, NULL);
    fputs(text, out);
}
