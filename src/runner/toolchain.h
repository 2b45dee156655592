/* A language's tools on this host. A box sees /usr and whatever is exposed here, read-only and at
 * the same paths. Nothing in this file ever handles submitted code. */
#pragma once

#include "runner/language.h"

struct Toolchain {
    const Language *language;
    char *version;   /* set by locate(): every version that can change a verdict, for people */
    char *id;        /* digest of the version, the harness and the libraries' names */
    char *harness;   /* harness/<language>, exposed */
    char *libraries; /* libraries/<language>, filled by scripts/setup; exposed if it exists */
    char *cache;     /* the parent of every toolchain_cached() folder, exposed */
    GPtrArray *exposed;
    GPtrArray *environment; /* beside PATH, HOME, TMPDIR and LANG, which the box sets */
    GPtrArray *search_path; /* ahead of /usr/local/bin:/usr/bin:/bin */
    GPtrArray *dependencies;
    GHashTable *facts;
};

/* Located on first use and kept. A missing toolchain is ERROR_UNAVAILABLE, with the remedy. */
Toolchain *toolchain_of(const Language *language, GError **error);

/* For locate(). */

/* The absolute path of the program that a setting names, links unresolved. */
char *toolchain_find(const char *setting, GError **error);
/* What a program prints, stripped. Remembered on disk for as long as the program's file is
 * unchanged, unless it is a script, such as a version manager's shim. */
char *toolchain_ask(const char *const *argv, GError **error);
/* Shows a file or folder to boxes. A path that does not exist is ignored. */
void toolchain_expose(Toolchain *toolchain, const char *path);
/* Shows the programs, libraries and headers beneath a prefix, which may be as broad as a home. */
void toolchain_expose_prefix(Toolchain *toolchain, const char *prefix);
/* Caches are rebuilt when this file or folder changes size or time. */
void toolchain_depend(Toolchain *toolchain, const char *path);
void toolchain_setenv(Toolchain *toolchain, const char *name, const char *value);
void toolchain_remember(Toolchain *toolchain, const char *name, const char *value);

/* For command() and build(). */

const char *toolchain_fact(const Toolchain *toolchain, const char *name);

typedef bool (*CacheBuilder)(const Toolchain *toolchain, const char *folder, GError **error);
/* The folder `name` of this toolchain's cache. If it is missing, `build` fills it in place, under
 * a lock shared with other processes, while `title` is shown as progress. */
const char *toolchain_cached(const Toolchain *toolchain, const char *name, const char *title,
                             CacheBuilder build, GError **error);
/* Runs a trusted command on the host, for a CacheBuilder. `environment` adds to the toolchain's;
 * it, `folder` and `output` may be NULL. Any status but 0 is an error that quotes stderr. */
bool toolchain_run(const Toolchain *toolchain, const char *const *argv,
                   const char *const *environment, const char *folder, char **output,
                   GError **error);
/* Ends those commands, running or yet to come, because the runner is stopping. */
void toolchain_interrupt_all(void);
