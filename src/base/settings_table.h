/* The rows behind base/settings.h. */
#pragma once

#include "base/settings.h"

typedef enum {
    SETTING_TEXT,
    SETTING_SWITCH,
    SETTING_NUMBER,
    SETTING_INTEGER,
} SettingType;

typedef struct {
    const char *name;
    SettingGroups group;
    SettingType type;
    const char *placeholder;
    const char *help;
    const char *fallback;
    double least, most; /* of a number */
} Setting;

/* Ends with a row that has no name. */
extern const Setting settings_table[];
