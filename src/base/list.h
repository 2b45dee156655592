/* Iteration over a GPtrArray, which may be NULL. `break` and `continue` work as usual. */
#pragma once

#include <glib.h>

#define FOR_EACH(Type, item, array)                                               \
    for (Type * item, **item##_at = (array) ? (Type **)(array)->pdata : NULL,     \
                      **item##_end = item##_at ? item##_at + (array)->len : NULL; \
         item##_at != item##_end && ((item = *item##_at), 1); item##_at++)
