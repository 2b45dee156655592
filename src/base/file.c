#include "base/file.h"

#include <limits.h>
#include <string.h>

#include "base/bytes.h"
#include "base/error.h"
#include "base/list.h"

static void file_free(void *data) {
    File *file = data;
    g_free(file->name);
    g_bytes_unref(file->content);
    g_free(file);
}

GPtrArray *files_new(void) {
    return g_ptr_array_new_with_free_func(file_free);
}

File *files_add(GPtrArray *files, const char *name, GBytes *content) {
    File *file = g_new0(File, 1);
    file->name = g_strdup(name);
    file->content = content ? g_bytes_ref(content) : g_bytes_new(NULL, 0);
    g_ptr_array_add(files, file);
    return file;
}

File *files_add_text(GPtrArray *files, const char *name, const char *text) {
    g_autoptr(GBytes) content = bytes_from_text(text);
    return files_add(files, name, content);
}

void files_extend(GPtrArray *files, const GPtrArray *more) {
    FOR_EACH (File, file, more)
        files_add(files, file->name, file->content)->executable = file->executable;
}

File *files_find(const GPtrArray *files, const char *name) {
    FOR_EACH (File, file, files)
        if (g_str_equal(file->name, name))
            return file;
    return NULL;
}

bool files_fit_together(const GPtrArray *files, GError **error) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (File, file, files)
        g_hash_table_add(names, file->name);
    FOR_EACH (File, file, files) {
        g_autofree char *folder = g_strdup(file->name);
        for (char *slash; (slash = strrchr(folder, '/'));) {
            *slash = '\0';
            if (g_hash_table_contains(names, folder))
                return fail(error, ERROR_INPUT, "%s is both a file and a folder", folder);
        }
    }
    return true;
}

bool file_name_is_safe(const char *name) {
    for (const char *at = name; *at; at++)
        if (g_ascii_iscntrl(*at))
            return false;
    g_auto(GStrv) parts = g_strsplit(name, "/", -1);
    for (char **part = parts; *part; part++)
        if (!**part || g_str_equal(*part, ".") || g_str_equal(*part, "..") ||
            strlen(*part) > NAME_MAX)
            return false;
    return *name && strlen(name) < PATH_MAX / 2 && g_utf8_validate(name, -1, NULL);
}
