#include "http/web_files.h"

#include <string.h>

#include "base/file.h"
#include "base/paths.h"

/* Monaco styles its lines inline. */
#define POLICY                                                                          \
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "      \
    "worker-src 'self' blob:; object-src 'none'; base-uri 'none'; form-action 'self'; " \
    "frame-ancestors 'none'"

static const struct {
    const char *extension, *type;
} types[] = {
    {".html", "text/html; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".json", "application/json"},
    {".svg", "image/svg+xml"},
    {".png", "image/png"},
    {".webp", "image/webp"},
    {".ico", "image/x-icon"},
    {".woff2", "font/woff2"},
    {".ttf", "font/ttf"},
    {".txt", "text/plain; charset=utf-8"},
};

static const char *type_of(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (g_str_has_suffix(name, types[i].extension))
            return types[i].type;
    return NULL;
}

static bool is_page(const char *path) {
    static const char *const others[] = {"/api/", "/internal/", "/assets/"};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        if (g_str_has_prefix(path, others[i]))
            return false;
    return !type_of(path);
}

static GBytes *read_file(const char *name, const char *suffix) {
    g_autofree char *folder = path_bundled("web");
    g_autofree char *path = g_strconcat(folder, "/", name, suffix, NULL);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    return file ? g_mapped_file_get_bytes(file) : NULL;
}

bool web_file_serve(Request *request) {
    const char *name = is_page(request->path) ? "index.html" : request->path + 1;
    if (!g_str_equal(request->method, "GET") || !type_of(name) || !file_name_is_safe(name))
        return false;
    const char *encodings = request_header(request, "Accept-Encoding");
    GBytes *packed = encodings && strstr(encodings, "gzip") ? read_file(name, ".gz") : NULL;
    GBytes *content = packed ? packed : read_file(name, "");
    if (!content)
        return false;
    if (packed)
        request_set_header(request, "Content-Encoding", "gzip");
    request_set_header(request, "Vary", "Accept-Encoding");
    request_set_header(request, "Content-Security-Policy", POLICY);
    request_set_header(request, "Referrer-Policy", "no-referrer");
    /* An asset's name holds a digest of its content. */
    request_set_header(request, "Cache-Control",
                       g_str_has_prefix(name, "assets/") ? "public, max-age=31536000, immutable"
                                                         : "no-cache");
    request->status = 200;
    request_reply_bytes(request, type_of(name), content);
    return true;
}
