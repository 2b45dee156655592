/* Results on standard output, for people and for programs. */
#pragma once

#include "base/terminal.h"
#include "grading/result.h"

Colour verdict_colour(Verdict verdict);
/* Anybody's text, made safe, with each line indented and the middle of a long text left out. */
void print_block(const char *text, int indent);
/* Why a result was not accepted: the compiler's log, or each failed test and what was printed. */
void print_reasons(const Result *result, int indent);
/* Takes `json`. */
void print_record(json_t *json);
