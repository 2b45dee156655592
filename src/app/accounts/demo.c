#include "app/accounts/demo.h"

#include "app/accounts/password.h"
#include "app/accounts/users.h"
#include "app/service/data_folder.h"
#include "app/service/service.h"
#include "base/clock.h"
#include "base/digest.h"
#include "store/db.h"

#define ORGANISATION "demo"

static bool is_seeded(GError **error) {
    if (db_number(error, "SELECT COUNT(*) FROM organisations WHERE id = '" ORGANISATION "'"))
        return true;
    /* Accounts that `assay token` made for the demo are no sign of real use. */
    if (db_number(error, "SELECT COUNT(*) FROM users WHERE password_hash IS NOT NULL"))
        fail(error, ERROR_INPUT, "this store has real accounts; give the demo a --data of its own");
    return false;
}

bool demo_reset(GError **error) {
    if (!store_open(STORE_SERVE, error))
        return false;
    bool seeded = is_seeded(error);
    if (db_is_shared())
        fail(error, ERROR_INPUT, "--reset-demo is for SQLite; drop the database instead");
    db_close();
    if (seeded && !*error)
        store_remove();
    return !*error;
}

static json_t *prepare_account(Role role, bool seeded, GError **error) {
    static const char *const names[ROLE_COUNT] = {"Demo Member", "Demo Candidate", "Demo Employer",
                                                  "Demo Admin"};
    g_autofree char *email = g_strconcat(role_name(role), "@example.test", NULL);
    g_autofree char *random = random_token(), *password = g_strndup(random, 16);
    g_autofree char *hash = password_hash(password, error);
    if (!seeded)
        g_free(user_create(&(NewUser){ORGANISATION, email, names[role], role}, error));
    json_t *account = db_row(error,
                             "UPDATE users SET password_hash = $2 WHERE email = $1"
                             " AND organisation_id = '" ORGANISATION "' RETURNING id, role, email",
                             email, hash);
    json_set_text(account, "password", password);
    return account;
}

json_t *demo_prepare(GError **error) {
    bool seeded = is_seeded(error);
    if (!seeded)
        db_run(error, "INSERT INTO organisations VALUES ('" ORGANISATION "', 'Demo', $1)",
               now_ms());
    json_auto_t *accounts = json_array();
    Demo demo;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        json_t *account = prepare_account(role, seeded, error);
        json_array_append_new(accounts, account);
        demo.actors[role] = (Actor){json_text_at(account, "id"), ORGANISATION, role};
    }
    if (!seeded)
        service_seed(&demo, error);
    return *error ? NULL : json_incref(accounts);
}
