/* The stretches of a reply that may be code. */
#pragma once

#include "llm/fence.h"

/* Block: the fenced blocks outside the model's reasoning; where there are none, the stretches
 * between sentences. */
GPtrArray *reply_blocks(const Language *language, Span reply);
