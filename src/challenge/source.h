/* Just enough reading of source code to find declarations and blocks. */
#pragma once

#include "base/bytes.h"
#include "runner/language.h"

/* A terminated copy of the same length in which comments, the insides of literals and NUL are
 * spaces. Line ends stay, so an offset or a line means the same in both. */
char *source_mask(const Language *language, Span code);
