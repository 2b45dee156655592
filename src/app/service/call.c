#include "app/service/call.h"

static const char *const role_names[ROLE_COUNT] = {"member", "candidate", "employer", "admin"};

const char *role_name(Role role) {
    return role_names[role];
}

bool role_parse(const char *name, Role *role) {
    for (*role = 0; name && *role < ROLE_COUNT; ++*role)
        if (g_ascii_strcasecmp(name, role_names[*role]) == 0)
            return true;
    return false;
}

const char *actor_scope(const Actor *actor) {
    return actor->role == ROLE_ADMIN ? NULL : actor->organisation_id;
}
