/* All that can be said of one answer to a challenge without running it. */
#pragma once

#include "analysis/fingerprint.h"
#include "challenge/challenge.h"

#define FLAG_STARTER "starter-code-only"
#define FLAG_LOW_SIGNAL "low-signal-code"
#define FLAG_STUFFING "non-executable-signal-stuffing"

typedef struct {
    json_t *violations; /* {type, line, message}; any of them means POLICY_BLOCKED */
    json_t *flags;      /* the same form */
    json_t *rubric;     /* see rubric.h; already withheld from the starter */
    bool ignores_input; /* as far as the source shows; filler, unless it passes every test */
    GArray *prints;     /* without the starter's */
} Analysis;

/* A source that cannot be parsed within the limits has a violation; NULL is our own fault. */
Analysis *analysis_of(const Challenge *challenge, const Variant *variant, GBytes *source,
                      GError **error);
void analysis_free(Analysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Analysis, analysis_free)

/* The fingerprint of a file that belongs to no known challenge. */
GArray *analysis_fingerprint(const Language *language, GBytes *source, GError **error);
/* The source with only the lines of `matches`' side b, and no comments; other lines are empty. */
char *analysis_excerpt(const Language *language, GBytes *source, const json_t *matches,
                       GError **error);
