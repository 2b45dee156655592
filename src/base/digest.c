#include "base/digest.h"

#include <string.h>

#include "base/bytes.h"
#include "base/file.h"
#include "base/list.h"

enum {
    DIGEST_SIZE = 16
};

static char *to_hex(const unsigned char raw[DIGEST_SIZE]) {
    return sodium_bin2hex(g_malloc(2 * DIGEST_SIZE + 1), 2 * DIGEST_SIZE + 1, raw, DIGEST_SIZE);
}

__attribute__((constructor)) static void start_sodium(void) {
    if (sodium_init() < 0)
        g_error("libsodium cannot start");
}

void digest_init(Digest *digest) {
    crypto_generichash_init(digest, NULL, 0, DIGEST_SIZE);
}

void digest_add(Digest *digest, const void *data, size_t size) {
    guint64 length = GUINT64_TO_LE(size);
    crypto_generichash_update(digest, (const unsigned char *)&length, sizeof length);
    crypto_generichash_update(digest, data, size);
}

void digest_add_text(Digest *digest, const char *text) {
    digest_add(digest, text ? text : "", text ? strlen(text) : 0);
}

void digest_add_bytes(Digest *digest, GBytes *bytes) {
    Span span = bytes_span(bytes);
    digest_add(digest, span.data, span.size);
}

void digest_add_number(Digest *digest, double number) {
    digest_add(digest, &number, sizeof number);
}

void digest_add_strings(Digest *digest, char *const *strings) {
    digest_add_number(digest, strings ? g_strv_length((char **)strings) : 0);
    for (; strings && *strings; strings++)
        digest_add_text(digest, *strings);
}

void digest_add_files(Digest *digest, const GPtrArray *files) {
    digest_add_number(digest, files ? files->len : 0);
    FOR_EACH (File, file, files) {
        digest_add_text(digest, file->name);
        digest_add_bytes(digest, file->content);
    }
}

char *digest_finish(Digest *digest) {
    unsigned char raw[DIGEST_SIZE];
    crypto_generichash_final(digest, raw, sizeof raw);
    return to_hex(raw);
}

char *random_token(void) {
    unsigned char raw[DIGEST_SIZE];
    randombytes_buf(raw, sizeof raw);
    return to_hex(raw);
}

char *id_new(void) {
    static GMutex lock;
    static int64_t last_us;
    g_mutex_lock(&lock);
    int64_t now_us = g_get_real_time();
    now_us = last_us = MAX(now_us, last_us + 1);
    g_mutex_unlock(&lock);
    g_autofree char *random = random_token();
    return g_strdup_printf("%014llx%.10s", (unsigned long long)now_us, random);
}

char *digest_of_text(const char *purpose, const char *text) {
    Digest digest;
    digest_init(&digest);
    digest_add_text(&digest, purpose);
    digest_add_text(&digest, text);
    return digest_finish(&digest);
}
