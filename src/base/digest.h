/* Digests of several values. Each value goes in with its length, so ("ab", "c") and ("a", "bc")
 * differ. */
#pragma once

#include <glib.h>
#include <sodium.h>

typedef crypto_generichash_state Digest;

void digest_init(Digest *digest);
void digest_add(Digest *digest, const void *data, size_t size);
void digest_add_text(Digest *digest, const char *text);
void digest_add_bytes(Digest *digest, GBytes *bytes);
void digest_add_number(Digest *digest, double number);
void digest_add_strings(Digest *digest, char *const *strings);
void digest_add_files(Digest *digest, const GPtrArray *files);
/* 32 hexadecimal digits. */
char *digest_finish(Digest *digest);
/* 32 hexadecimal digits that nobody can guess. */
char *random_token(void);
/* 24 hexadecimal digits that sort in the order of their making. An id is no secret. */
char *id_new(void);
/* The digest of one text, for a secret that is looked up but never stored. */
char *digest_of_text(const char *purpose, const char *text);
