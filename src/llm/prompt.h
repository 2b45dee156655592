/* What a model is told. Nothing hidden or withheld ever enters a prompt. */
#pragma once

#include "challenge/challenge.h"
#include "grading/result.h"

/* Reads a template: text with {{placeholders}}, each of which must be known. */
char *prompt_template_read(const char *path, GError **error);
/* `template` may be NULL. */
char *prompt_for_task(const char *template, const Challenge *challenge, const Variant *variant);
/* The request to repair an answer. `visible` is its result on the visible tests alone, or NULL if
 * there are none. */
char *prompt_for_repair(const Result *visible);
/* The request that follows a reply with no code. */
char *prompt_for_missing_code(void);
