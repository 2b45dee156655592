/* What is asked of a model and what comes back, in no provider's words. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

#include "challenge/challenge.h"

/* Each is NULL unless the user set it, and only then is it sent. */
typedef struct {
    json_t *system_prompt, *reasoning_effort;
    json_t *temperature, *top_p, *max_tokens, *seed, *context_size;
    json_t *extra_body; /* an object, merged into every request */
} ChatOptions;

bool chat_options_from_settings(ChatOptions *options, GError **error);
/* Replaces those that `given` has, under the keys of chat_options_to_json. */
void chat_options_update(ChatOptions *options, const json_t *given);
json_t *chat_options_to_json(const ChatOptions *options);
void chat_options_clear(ChatOptions *options);

typedef struct {
    json_t *messages; /* [{role, content}]: the user and the assistant in turn */
    unsigned sample;  /* added to the seed, so that the samples of a task differ */
    /* What the demo provider answers from. No other looks at them. */
    const Challenge *challenge;
    const Variant *variant;
} Chat;

void chat_add_message(json_t *messages, const char *role, const char *text);
/* Adds an answer that failed, and the request to repair it. */
void chat_add_repair(json_t *messages, const char *answer, const char *feedback);

typedef enum {
    FINISH_FAILED, /* there is no answer, through no fault of the model's */
    FINISH_COMPLETE,
    FINISH_TRUNCATED,
    FINISH_REFUSED,
} Finish;

/* Cached tokens are among the input, and reasoning tokens among the output. */
typedef struct {
    int64_t input, cached, output, reasoning;
} Usage;

void usage_add(Usage *total, const Usage *more);

typedef struct {
    Finish finish;
    char *finish_reason; /* the provider's own word; may be NULL */
    char *text;          /* valid UTF-8; never NULL */
    char *message;       /* why it failed or was refused; may be NULL */
    bool model_stopped;  /* it failed, and so will every later request to this model */
    Usage usage;         /* over all requests */
    unsigned requests;
    int64_t latency_ms; /* of the request that answered, without queueing or earlier tries */
} Reply;

Reply *reply_new(void);
/* The verdict on a reply that holds no code, and why. It may be NULL for a sample of a file. */
Verdict reply_verdict_without_code(const Reply *reply, const char **message);
json_t *reply_to_json(const Reply *reply);
Reply *reply_from_json(const json_t *json);
void reply_free(Reply *reply);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reply, reply_free)
