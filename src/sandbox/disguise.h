/* Makes the calling thread, and it alone, open files as a box's user until the end of the scope.
 * What it creates then belongs to the box, and /proc shows it the box's processes. */
#pragma once

#include <glib.h>
#include <sys/fsuid.h>
#include <unistd.h>

typedef struct {
    uid_t uid; /* 0 for a box that runs as the runner's own user */
} Disguise;

static inline Disguise disguise_as(uid_t uid) {
    if (uid) {
        setfsgid(uid);
        setfsuid(uid);
    }
    return (Disguise){uid};
}

static inline void disguise_drop(const Disguise *disguise) {
    if (disguise->uid) {
        setfsuid(geteuid());
        setfsgid(getegid());
    }
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Disguise, disguise_drop)
