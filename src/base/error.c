#include "base/error.h"

#include <errno.h>

G_DEFINE_QUARK(assay, assay_error)

bool fail(GError **error, ErrorKind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(ASSAY_ERROR, (int)kind, format, arguments));
    va_end(arguments);
    return false;
}

bool fail_errno(GError **error, ErrorKind kind, const char *format, ...) {
    const char *cause = g_strerror(errno);
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *action = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail(error, kind, "%s: %s", action, cause);
}
