#include "app/accounts/demo.h"

#include "app/accounts/password.h"
#include "app/accounts/users.h"
#include "app/service/data_folder.h"
#include "app/service/service.h"
#include "base/clock.h"
#include "base/digest.h"
#include "store/db.h"

#define ORGANISATION "demo"

#define COUNT_MARKS "SELECT COUNT(*) FROM organisations WHERE id = '" ORGANISATION "'"

/* Every server's first start adds challenges. Accounts alone may be `assay token`'s, for the demo.
 */
static bool open_as_demo(GError **error) {
    if (!store_open(STORE_SERVE, error))
        return false;
    if (!db_number(error, COUNT_MARKS) && db_number(error, "SELECT COUNT(*) FROM challenges"))
        fail(error, ERROR_INPUT, "this store is in real use; give the demo a --data of its own");
    db_run(error,
           "INSERT INTO organisations VALUES ('" ORGANISATION
           "', 'Demo', $1) ON CONFLICT DO NOTHING",
           now_ms());
    db_close();
    return !*error;
}

bool demo_claim(bool reset, GError **error) {
    if (!open_as_demo(error) || !reset)
        return !*error;
    if (db_is_shared())
        return fail(error, ERROR_INPUT, "--reset-demo is for SQLite; drop the database instead");
    store_remove();
    return open_as_demo(error);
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
    bool seeded =
        db_number(error, "SELECT COUNT(*) FROM users WHERE organisation_id = '" ORGANISATION
                         "' AND password_hash IS NOT NULL");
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
