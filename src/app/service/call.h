/* What a use case is asked, and by whom. The HTTP layer has checked the role, and the query and
 * body against the OpenAPI document, and has filled in its defaults. Who owns what is the use
 * case's to check. */
#pragma once

#include "base/error.h"
#include "base/json.h"

typedef enum {
    ROLE_MEMBER,
    ROLE_CANDIDATE,
    ROLE_EMPLOYER,
    ROLE_ADMIN,
    ROLE_COUNT,
} Role;

const char *role_name(Role role);
bool role_parse(const char *name, Role *role);

typedef struct {
    const char *id, *organisation_id;
    Role role;
} Actor;

typedef struct {
    const Actor *actor;    /* NULL if nobody is signed in */
    const char *id, *part; /* the path's first and second parameter */
    const json_t *query, *body;
    GBytes *upload;      /* a body that is not JSON */
    const char *address; /* the client's */
} Call;

/* Returns the reply; or NULL, with no error if there is nothing to say. `error` is never NULL. */
typedef json_t *(*UseCase)(const Call *call, GError **error);

/* The actor's organisation; NULL for an admin, who sees them all. */
const char *actor_scope(const Actor *actor);
