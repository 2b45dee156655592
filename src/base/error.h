/* The one error convention: a function that can fail returns false or NULL and sets a GError whose
 * message is fit to show to a user. Libraries report; only commands print. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define ASSAY_ERROR assay_error_quark()
GQuark assay_error_quark(void);

/* Each value is also the exit status of a command that ends with it. */
typedef enum {
    ERROR_INPUT = 2,       /* bad usage, or a file that cannot be used */
    ERROR_UNAVAILABLE = 3, /* our fault, the host's or a provider's; never the solution's */
} ErrorKind;

/* Both set `error` and return false, so a failure is one statement. */
bool fail(GError **error, ErrorKind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);
bool fail_errno(GError **error, ErrorKind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);
