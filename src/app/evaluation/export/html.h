/* The parts of the HTML report. */
#pragma once

#include "app/evaluation/export.h"

extern const char html_style[], html_script[];

void html_scores(FILE *out, const GPtrArray *contenders);
void html_verdicts(FILE *out, const GPtrArray *contenders);
void html_comparisons(FILE *out, const GPtrArray *contenders);
void html_task_map(FILE *out, const GPtrArray *contenders);
void html_failures(FILE *out, const GPtrArray *contenders);
