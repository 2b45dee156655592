/* An evaluation's progress on standard error: a bar on a terminal, and a rare line elsewhere. */
#pragma once

#include "app/evaluation/evaluation.h"

typedef struct {
    bool on_terminal, drawn;
    int64_t started, due;
} ProgressBar;

ProgressBar progress_start(void);
/* Cheap enough to call at every step. */
void progress_update(ProgressBar *bar, const Evaluation *evaluation);
void progress_end(const ProgressBar *bar);
