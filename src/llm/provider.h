/* A provider is a row in a table and a file in providers/. It only translates: a chat into a
 * request body, and the events of a reply into a draft. Transport and retries are the client's. */
#pragma once

#include "llm/chat.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* One response, as far as it has arrived. */
typedef struct {
    GString *text, *refusal;
    char *finish_reason; /* NULL until the stream's normal end */
    Usage usage;
    json_t *error;  /* the event that ended it badly */
    json_t *resume; /* fields to add to the request, to get the rest of the answer */
} Draft;

/* Each ignores a value that is missing or of another type. */
void draft_append(GString *text, const json_t *string);
void draft_set_reason(Draft *draft, const char *reason);
void draft_count(int64_t *count, const json_t *json, const char *path);

typedef enum {
    FAULT_UNKNOWN,      /* to the provider's file; the HTTP status decides */
    FAULT_TRANSIENT,    /* try again */
    FAULT_RATE_LIMITED, /* try again, and slow the model's other requests too */
    FAULT_REQUEST,      /* this request cannot succeed */
    FAULT_KEY,          /* from here on: no request can succeed */
    FAULT_QUOTA,
    FAULT_NO_MODEL,
} FaultKind;

typedef struct Endpoint Endpoint;

typedef struct {
    const char *name;
    const char *default_base;         /* NULL: the user must give one */
    const char *base_variable;        /* may be NULL */
    const char *const *key_variables; /* the usual one first; the last that is set counts */
    bool needs_key;                   /* at its default base */
    bool lacks_seed;
    unsigned concurrency; /* requests at once, unless the user says; 0 for the usual number */
    const char *const *complete, *const *truncated, *const *refused; /* finish reasons */

    /* Optional: adjusts an endpoint that was read from the environment. */
    void (*configure)(Endpoint *endpoint);
    /* Optional: adds "Name: value" lines. Without it, the key goes as a bearer token. */
    void (*add_headers)(const Endpoint *endpoint, const ChatOptions *options, GPtrArray *headers);
    /* Returns the body, and the path below the base. `options` has this sample's seed. */
    json_t *(*request)(const char *model, json_t *messages, const ChatOptions *options,
                       char **path);
    void (*read_event)(Draft *draft, json_t *event);
    /* Optional: reads an error body for what the status does not say. */
    FaultKind (*classify)(long status, const json_t *body, double *wait_seconds);
    /* Adds the names on `page` (NULL at first), and returns the next page's path or NULL. */
    char *(*list)(const json_t *page, GPtrArray *names);

    /* A provider with no service behind it has only these. */
    const char *const *own_models;
    char *(*answer)(const char *model, const Chat *chat);
} Provider;

/* Ends with NULL. */
extern const Provider *const providers[];

/* An unknown name is an error that lists the known ones. */
const Provider *provider_find(const char *name, GError **error);

/* Where a provider is, and the key to it. */
struct Endpoint {
    const Provider *provider;
    char *base;
    char *key;                /* may be NULL */
    const char *key_variable; /* where the key came from */
};

/* Whether the environment has a key or an address for the provider. */
bool provider_is_configured(const Provider *provider);
/* The variable to set first, of a provider that has a service. */
const char *provider_main_variable(const Provider *provider);
/* `own_key` may be NULL. */
Endpoint *endpoint_from_environment(const Provider *provider, const char *own_key, GError **error);
/* A copy of `text` without the key, or the password in the address. */
char *endpoint_redact(const Endpoint *endpoint, const char *text);
void endpoint_free(Endpoint *endpoint);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Endpoint, endpoint_free)

/* For providers. A variable that is empty counts as unset, and a NULL value adds no header. */
const char *variable_value(const char *name);
void headers_add(GPtrArray *headers, const char *start, const char *value);
/* `messages` after a system message, if the user gave one. */
json_t *messages_with_system(json_t *messages, const ChatOptions *options);
/* Adds the string at `key` of each object in `array`. */
void names_add(GPtrArray *names, const json_t *array, const char *key);
