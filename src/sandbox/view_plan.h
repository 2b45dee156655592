/* Works out what of the host a box sees: the system's programs and libraries and a toolchain's
 * `exposed` paths, less the `hidden` ones. Where the two nest, the inner one wins. */
#pragma once

#include <glib.h>

/* The steps for view_enter(). */
GStrv view_plan_mounts(const GPtrArray *exposed, const GPtrArray *hidden);
/* The same as trees that may be read, for Landlock, which can only allow. */
GStrv view_plan_readable(const GPtrArray *exposed, const GPtrArray *hidden);
