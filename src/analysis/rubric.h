/* The static rubric: four categories of 25 points. Points are earned only by live code and lost by
 * any code, and never depend on a ratio, so adding comments or dead code cannot raise a score. */
#pragma once

#include <jansson.h>

#include "analysis/syntax.h"

#define RUBRIC_VERSION "1"

typedef enum {
    INPUT_VALUES, /* from unit tests or a script: there is no text to parse */
    INPUT_STREAM,
    INPUT_TEXT, /* the argument of solve */
} InputForm;

/* [{category, title, score, max_score, evidence[]{line, points, message}}]. The tree must be marked
 * by syntax_mark_live, and `flags` be the policy's. */
json_t *rubric_assess(const Syntax *syntax, const json_t *flags, InputForm input);
/* Makes every category 0, for this reason. */
void rubric_withhold(json_t *rubric, const char *reason);
int rubric_total(const json_t *rubric);

/* For the categories. */
typedef struct {
    json_t *evidence;
    int score;
} Category;

void category_note(Category *category, unsigned line, int points, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
void assess_robustness(Category *category, const Syntax *syntax, InputForm input);
/* Whether a node would earn points for robustness if it were live. */
bool node_looks_robust(const Node *node);
