#include "base/settings.h"

#include <math.h>
#include <string.h>

#include "base/bytes.h"
#include "base/error.h"
#include "base/settings_table.h"

enum {
    MOST_FILE_BYTES = 1 << 20
};

static const char *const true_words[] = {"1", "true", "yes", "on", NULL};
static const char *const false_words[] = {"0", "false", "no", "off", NULL};

static GHashTable *values; /* Setting -> its text */
static char *chosen_file;

static const Setting *find(const char *name) {
    for (const Setting *row = settings_table; row->name; row++)
        if (g_str_equal(row->name, name))
            return row;
    return NULL;
}

static bool is_among(const char *const *words, const char *text) {
    g_autofree char *lower = g_ascii_strdown(text, -1);
    return g_strv_contains(words, lower);
}

static bool check(const Setting *row, const char *text, const char *origin, GError **error) {
    if (row->type == SETTING_TEXT)
        return true;
    if (row->type == SETTING_SWITCH)
        return is_among(true_words, text) || is_among(false_words, text) ||
               fail(error, ERROR_INPUT, "%s: expected true or false, got \"%s\"", origin, text);
    char *end;
    double number = g_ascii_strtod(text, &end);
    bool whole = row->type == SETTING_INTEGER;
    if (end != text && !*end && number >= row->least && number <= row->most &&
        (!whole || number == floor(number)))
        return true;
    return fail(error, ERROR_INPUT, "%s: expected a %snumber from %.10g to %.10g, got \"%s\"",
                origin, whole ? "whole " : "", row->least, row->most, text);
}

static bool store(const Setting *row, const char *text, const char *origin, GError **error) {
    if (!check(row, text, origin, error))
        return false;
    if (!values)
        values = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_hash_table_insert(values, (void *)row, g_strdup(text));
    return true;
}

static const char *stored(const Setting *row) {
    return values ? g_hash_table_lookup(values, row) : NULL;
}

static gboolean on_flag(const char *flag, const char *text, G_GNUC_UNUSED void *data,
                        GError **error) {
    return store(find(flag + strlen("--")), text ? text : "true", flag, error);
}

void settings_add_flags(GOptionContext *context, SettingGroups groups) {
    const GOptionEntry file[] = {{"settings", 0, 0, G_OPTION_ARG_FILENAME, &chosen_file,
                                  "The settings file (~/.config/assay/settings)", "FILE"},
                                 {0}};
    for (const Setting *row = settings_table; row->name; row++) {
        int flags = row->type == SETTING_SWITCH ? G_OPTION_FLAG_NO_ARG : G_OPTION_FLAG_FILENAME;
        const GOptionEntry entry[] = {
            {row->name, 0, flags, G_OPTION_ARG_CALLBACK, on_flag, row->help, row->placeholder},
            {0}};
        if (row->group & groups)
            g_option_context_add_main_entries(context, entry, NULL);
    }
    g_option_context_add_main_entries(context, file, NULL);
}

static char *variable_name(const Setting *row) {
    g_autofree char *upper = g_ascii_strup(row->name, -1);
    return g_strconcat("ASSAY_", g_strdelimit(upper, "-", '_'), NULL);
}

static bool load_line(char *line, const char *origin, GError **error) {
    if (!*g_strstrip(line) || *line == '#')
        return true;
    g_auto(GStrv) parts = g_strsplit(line, "=", 2);
    if (!parts[1])
        return fail(error, ERROR_INPUT, "%s: expected NAME = VALUE", origin);
    g_autofree char *name = g_strdelimit(g_ascii_strdown(g_strstrip(parts[0]), -1), "_", '-');
    const Setting *row = find(name);
    if (!row)
        return fail(error, ERROR_INPUT, "%s: there is no setting \"%s\"", origin, parts[0]);
    char *value = g_strstrip(parts[1]);
    g_autofree char *unquoted =
        *value == '"' || *value == '\'' ? g_shell_unquote(value, NULL) : NULL;
    return stored(row) || !*value || store(row, unquoted ? unquoted : value, origin, error);
}

static bool load_file(GError **error) {
    g_autofree char *usual = g_build_filename(g_get_user_config_dir(), "assay", "settings", NULL);
    const char *path = chosen_file ? chosen_file : g_getenv("ASSAY_SETTINGS");
    if (!path && !g_file_test(usual, G_FILE_TEST_EXISTS))
        return true;
    path = path ? path : usual;
    g_autoptr(GBytes) raw = bytes_read_file(path, MOST_FILE_BYTES, error);
    if (!raw)
        return false;
    g_autoptr(GBytes) content = bytes_without_bom(raw);
    g_autofree char *text = bytes_to_text(content);
    g_auto(GStrv) lines = g_regex_split_simple("\\R", text, 0, 0);
    for (int i = 0; lines[i]; i++) {
        g_autofree char *origin = g_strdup_printf("%s:%d", path, i + 1);
        if (!load_line(lines[i], origin, error))
            return false;
    }
    return true;
}

bool settings_load(GError **error) {
    for (const Setting *row = settings_table; row->name; row++) {
        g_autofree char *variable = variable_name(row);
        const char *text = g_getenv(variable);
        if (text && *text && !stored(row) && !store(row, text, variable, error))
            return false;
    }
    return load_file(error);
}

void settings_export(GStrvBuilder *environment) {
    g_strv_builder_add(environment, "ASSAY_SETTINGS=/dev/null");
    for (const Setting *row = settings_table; row->name; row++) {
        if (row->group != SETTINGS_RUNNER || !stored(row))
            continue;
        g_autofree char *variable = variable_name(row);
        g_autofree char *assignment = g_strconcat(variable, "=", stored(row), NULL);
        g_strv_builder_add(environment, assignment);
    }
}

const char *setting_text(const char *name) {
    const Setting *row = find(name);
    if (!row)
        g_error("no setting is named %s", name);
    return stored(row) ? stored(row) : row->fallback;
}

double setting_number(const char *name) {
    const char *text = setting_text(name);
    return text ? g_ascii_strtod(text, NULL) : 0;
}

bool setting_enabled(const char *name) {
    const char *text = setting_text(name);
    return text && is_among(true_words, text);
}

GStrv setting_list(const char *name) {
    const char *text = setting_text(name);
    g_auto(GStrv) items = g_strsplit(text ? text : "", ",", -1);
    g_autoptr(GStrvBuilder) list = g_strv_builder_new();
    for (char **item = items; *item; item++)
        if (*g_strstrip(*item))
            g_strv_builder_add(list, *item);
    return g_strv_builder_end(list);
}
