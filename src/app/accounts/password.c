#include "app/accounts/password.h"

#include <sodium.h>
#include <string.h>

#include "base/error.h"

enum {
    MOST_AT_ONCE = 2
};

static GMutex lock;
static GCond freed;
static unsigned hashing;

static void enter(void) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    while (hashing >= MOST_AT_ONCE)
        g_cond_wait(&freed, &lock);
    hashing++;
}

static void leave(void) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    hashing--;
    g_cond_signal(&freed);
}

/* Keyboards differ in how they compose an accent. */
static char *normalised(const char *password) {
    return g_utf8_normalize(password, -1, G_NORMALIZE_NFKC);
}

char *password_hash(const char *password, GError **error) {
    g_autofree char *text = normalised(password);
    char hash[crypto_pwhash_argon2id_STRBYTES];
    enter();
    bool made = sodium_init() >= 0 &&
                crypto_pwhash_argon2id_str(hash, text, strlen(text),
                                           crypto_pwhash_argon2id_OPSLIMIT_INTERACTIVE,
                                           crypto_pwhash_argon2id_MEMLIMIT_INTERACTIVE) == 0;
    leave();
    return made ? g_strdup(hash) : fail_null(error, ERROR_UNAVAILABLE, "out of memory");
}

bool password_matches(const char *hash, const char *password) {
    if (!hash) {
        g_free(password_hash(password, NULL));
        return false;
    }
    g_autofree char *text = normalised(password);
    enter();
    bool matches = sodium_init() >= 0 && crypto_pwhash_str_verify(hash, text, strlen(text)) == 0;
    leave();
    return matches;
}
