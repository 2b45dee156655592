#include "app/service/rate.h"

#include "base/clock.h"
#include "base/digest.h"
#include "base/settings.h"
#include "store/db.h"

bool rate_take(const char *what, const char *who, int64_t most, GError **error) {
    g_autofree char *name = digest_of_text(what, who);
    int64_t counted =
        db_run(error,
               "INSERT INTO rate_windows AS w VALUES ($1, $2, 1) ON CONFLICT (name) DO UPDATE"
               " SET used = CASE WHEN w.minute = $2 THEN w.used + 1 ELSE 1 END, minute = $2"
               " WHERE w.minute <> $2 OR w.used < $3",
               name, now_ms() / MINUTE_MS, most);
    return counted > 0 || fail(error, ERROR_RATE, "too many %s: the limit is %lld a minute", what,
                               (long long)most);
}

bool rate_take_work(const Actor *actor, GError **error) {
    return rate_take("requests for work", actor->id, (int64_t)setting_number("work-rate"), error);
}

int rate_seconds_left(void) {
    return (int)((MINUTE_MS - now_ms() % MINUTE_MS) / SECOND_MS) + 1;
}

void rate_sweep(GError **error) {
    db_run(error, "DELETE FROM rate_windows WHERE minute < $1", now_ms() / MINUTE_MS - 1);
}
