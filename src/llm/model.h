/* A model as the user names it: "provider/name". */
#pragma once

#include "llm/provider.h"

/* Dollars for a million tokens. */
typedef struct {
    bool known;
    double input, cached, output;
} Price;

typedef struct {
    char *label;      /* "openai/gpt-5" */
    const char *name; /* the part of the label that the provider knows */
    Endpoint *endpoint;
    Price price;
    unsigned concurrency;
} Model;

/* Reads the provider's variables and the model settings, and contacts nobody. `own_key`, if it is
 * not NULL, replaces the variables' key. */
Model *model_open(const char *label, const ChatOptions *options, const char *own_key,
                  GError **error);
bool model_is_demo(const Model *model);
/* reply_to_json's fields, and "cost_usd" if the model has a price. */
json_t *model_reply_to_json(const Model *model, const Reply *reply);
void model_free(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_free)
