/* The built-in checkers. */
#pragma once

#include "base/bytes.h"
#include "runner/job.h"

/* NULL if `actual` is acceptable; otherwise where it first differs, in words. */
char *compare_output(const Checker *checker, Span expected, Span actual);
