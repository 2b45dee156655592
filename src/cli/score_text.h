/* Scores on standard output, for people and for programs. */
#pragma once

#include "app/evaluation/scoreboard.h"
#include "cli/result_text.h"

void print_scores(const Scoreboard *scores);
void print_scores_as_json(const Scoreboard *scores);
/* As printf, for text that anybody may have written. */
void print_safely(const char *format, ...) G_GNUC_PRINTF(1, 2);
