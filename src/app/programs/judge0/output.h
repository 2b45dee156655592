/* What came of a submission, and how a stored one is shown. */
#pragma once

#include "app/service/call.h"
#include "runner/outcome.h"

/* The fields that a run fills in, status_id among them, with texts in base64. */
json_t *judge0_output(const json_t *input, Outcome *outcome);

typedef struct {
    GStrv fields;
    bool encoded;
} View;

/* From the parameters "fields" and "base64_encoded". */
View judge0_view(const json_t *parameters, GError **error);
void view_clear(View *view);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(View, view_clear)
bool view_shows_input(const View *view);

/* `row` has token, language_id, status_id, created_at and finished_at, and may have input and
 * output. NULL if a text is not UTF-8 and the view is not encoded. */
json_t *judge0_show(const json_t *row, const View *view);
