#include "challenge/download.h"

#include <curl/curl.h>
#include <string.h>

#include "base/bytes.h"
#include "base/error.h"
#include "base/paths.h"
#include "base/settings.h"

#define ORIGIN "https://raw.githubusercontent.com/"

enum {
    MOST_BYTES = 32 << 20,
    MOST_FILES = 5,
    PATIENCE_SECONDS = 30,
};

typedef struct {
    const char *address; /* beneath ORIGIN */
    const char *sha256;
} Pinned;

struct Download {
    const char *name;
    Pinned files[MOST_FILES + 1];
};

static const Download downloads[] = {
    {"humaneval",
     {{"openai/human-eval/master/data/HumanEval.jsonl.gz",
       "b796127e635a67f93fb35c04f4cb03cf06f38c8072ee7cee8833d7bee06979ef"}}},
    {"mbpp",
     {{"google-research/google-research/master/mbpp/mbpp.jsonl",
       "ccf64ceae9c5403bf50a044cb6d505bfd2a2963ee58338ba268fd65beab92a9f"}}},
    {"humaneval-x",
     {
         {"THUDM/CodeGeeX/main/codegeex/benchmark/humaneval-x/python/data/"
          "humaneval_python.jsonl.gz",
          "5752fb122efddb0e9b47c77907ae6ce9a15aac4dea14e44c46032c831e6b987a"},
         {"THUDM/CodeGeeX/main/codegeex/benchmark/humaneval-x/js/data/humaneval_js.jsonl.gz",
          "fe5d467f2c1a027b3f6f18d3729aca01f6458c1de2e2d1292a019c5aa9bed424"},
         {"THUDM/CodeGeeX/main/codegeex/benchmark/humaneval-x/java/data/humaneval_java.jsonl.gz",
          "276f36db2eb7aeb864f36a19a2f4e1bb2460fb6e22ff100f0b5bedabe3799967"},
         {"THUDM/CodeGeeX/main/codegeex/benchmark/humaneval-x/go/data/humaneval_go.jsonl.gz",
          "09126ef64ac68f87296c5f3781186aedc5dec799b114d9df99d6de4a715a7830"},
         {"THUDM/CodeGeeX/main/codegeex/benchmark/humaneval-x/cpp/data/humaneval_cpp.jsonl.gz",
          "dcf2e280a1e91bbc3c5f90edb41397e8a9ac1ccc9f5d2b70082f0b0fbfb6dbb0"},
     }},
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CURL, curl_easy_cleanup)

const Download *download_find(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(downloads); i++)
        if (g_ascii_strcasecmp(downloads[i].name, name) == 0)
            return &downloads[i];
    return NULL;
}

static size_t receive(char *data, size_t one, size_t size, void *body) {
    (void)one;
    return g_string_append_len(body, data, (gssize)size)->len <= MOST_BYTES ? size : 0;
}

static GBytes *fetch(const char *url, GError **error) {
    g_autoptr(CURL) curl = curl_easy_init();
    g_autoptr(GString) body = g_string_new(NULL);
    char cause[CURL_ERROR_SIZE] = "";
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(curl, CURLOPT_MAXREDIRS, 5L);
    curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)PATIENCE_SECONDS);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)PATIENCE_SECONDS);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 100L);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "assay/" ASSAY_VERSION);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, cause);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, body);
    CURLcode status = curl_easy_perform(curl);
    if (status == CURLE_OK)
        return g_string_free_to_bytes(g_steal_pointer(&body));
    fail(error, ERROR_UNAVAILABLE,
         "cannot download %s: %s; give the path of a copy instead of the name, or set suite-mirror",
         url, *cause ? cause : curl_easy_strerror(status));
    return NULL;
}

static bool is_pinned(GBytes *content, const Pinned *file) {
    g_autofree char *sum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, content);
    return g_str_equal(sum, file->sha256);
}

static bool ensure_file(const Pinned *file, const char *path, GError **error) {
    g_autoptr(GBytes) kept = bytes_read_file(path, MOST_BYTES, NULL);
    if (kept && is_pinned(kept, file))
        return true;
    const char *mirror = setting_text("suite-mirror");
    g_autofree char *url = mirror ? g_build_path("/", mirror, strrchr(path, '/'), NULL)
                                  : g_strconcat(ORIGIN, file->address, NULL);
    g_autoptr(GBytes) content = fetch(url, error);
    if (!content)
        return false;
    if (!is_pinned(content, file))
        return fail(error, ERROR_UNAVAILABLE, "%s does not have the pinned SHA-256 checksum %s",
                    url, file->sha256);
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0700) < 0)
        return fail_errno(error, ERROR_UNAVAILABLE, "cannot create %s", folder);
    Span span = bytes_span(content);
    return g_file_set_contents(path, span.data, (gssize)span.size, error);
}

GStrv download_suite(const Download *download, GError **error) {
    g_autofree char *folder = path_cached("suites");
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (const Pinned *file = download->files; file->address; file++) {
        g_autofree char *path = g_build_filename(folder, strrchr(file->address, '/'), NULL);
        if (!ensure_file(file, path, error))
            return NULL;
        g_strv_builder_add(paths, path);
    }
    return g_strv_builder_end(paths);
}
