/* The parts of OpenAI's protocol that other providers share. */
#pragma once

#include "llm/provider.h"

#define OPENAI_BASE "https://api.openai.com/v1"

/* Finish reasons: OpenAI's own, and those of servers that imitate it. */
extern const char *const openai_complete[];

/* `cap_name` is what this server calls the limit on output tokens. */
json_t *openai_chat_body(const char *model, json_t *messages, const ChatOptions *options,
                         const char *cap_name);
void openai_read_chunk(Draft *draft, json_t *event);
void openai_read_usage(Usage *usage, const json_t *json);
void openai_add_headers(const Endpoint *endpoint, const ChatOptions *options, GPtrArray *headers);
FaultKind openai_classify(long status, const json_t *body, double *wait_seconds);
char *openai_list(const json_t *page, GPtrArray *names);
