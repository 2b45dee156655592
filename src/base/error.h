/* The one error convention: a function that can fail returns false or NULL and sets a GError whose
 * message is fit to show to a user. Libraries report; only commands print. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define ASSAY_ERROR assay_error_quark()
GQuark assay_error_quark(void);

/* The first two are also exit statuses. A command that ends with another exits as for bad input. */
typedef enum {
    ERROR_INPUT = 2,       /* bad usage, or a file that cannot be used */
    ERROR_UNAVAILABLE = 3, /* our fault, the host's or a provider's; never the solution's */
    ERROR_ANONYMOUS,       /* the caller must sign in */
    ERROR_FORBIDDEN,
    ERROR_NOT_FOUND, /* also for what is somebody else's */
    ERROR_CONFLICT,  /* not in the state that the thing is in */
    ERROR_TOO_LARGE,
    ERROR_RATE,       /* too often; it will work later */
    ERROR_QUEUE_FULL, /* likewise */
    ERROR_KIND_COUNT,
} ErrorKind;

/* Each sets `error`, unless it is set already, and returns false or NULL. So a failure is one
 * statement, and the first cause is the one that is reported. */
bool fail(GError **error, ErrorKind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);
void *fail_null(GError **error, ErrorKind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);
bool fail_errno(GError **error, ErrorKind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);
