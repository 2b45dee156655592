#include "base/error.h"

#include <errno.h>

G_DEFINE_QUARK(assay, assay_error)

G_GNUC_PRINTF(3, 0)
static void set_once(GError **error, ErrorKind kind, const char *format, va_list arguments) {
    if (error && !*error)
        *error = g_error_new_valist(ASSAY_ERROR, (int)kind, format, arguments);
}

bool fail(GError **error, ErrorKind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_once(error, kind, format, arguments);
    va_end(arguments);
    return false;
}

void *fail_null(GError **error, ErrorKind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_once(error, kind, format, arguments);
    va_end(arguments);
    return NULL;
}

bool fail_errno(GError **error, ErrorKind kind, const char *format, ...) {
    const char *cause = g_strerror(errno);
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *action = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail(error, kind, "%s: %s", action, cause);
}
