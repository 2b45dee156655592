/* One table of settings. Each is a flag (--time-limit), a variable (ASSAY_TIME_LIMIT) or a line of
 * the settings file (time-limit = 2), in that order of precedence. They are read once, before any
 * thread starts. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    SETTINGS_RUNNER = 1 << 0, /* handed to the runner process, so never a secret */
    SETTINGS_LIMITS = 1 << 1,
    SETTINGS_MODELS = 1 << 2,
    SETTINGS_STORE = 1 << 3,
    SETTINGS_SERVER = 1 << 4,
    SETTINGS_FLEET = 1 << 8,
    SETTINGS_JUDGE0 = 1 << 9,
    SETTINGS_RUN_CODE = SETTINGS_RUNNER | SETTINGS_LIMITS | SETTINGS_FLEET | SETTINGS_JUDGE0,
} SettingGroups;

/* Offers the flags of these groups, and --settings FILE. */
void settings_add_flags(GOptionContext *context, SettingGroups groups);
/* Fills in what flags left open from the environment and the file, and checks every value. */
bool settings_load(GError **error);
/* The runner's settings as ASSAY_* variables, appended to `environment`. */
void settings_export(GStrvBuilder *environment);

/* NULL, 0 or false when a setting has neither value nor default. An unknown name aborts. */
const char *setting_text(const char *name);
double setting_number(const char *name);
bool setting_enabled(const char *name);
/* The value split at commas; never NULL. */
GStrv setting_list(const char *name);
