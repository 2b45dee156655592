#include <string.h>

#include "../fuzz/targets.h"

enum {
    ROUNDS = 1500 /* for each seed */
};

static void change(GString *text, const char *other, GRand *random) {
    int at = g_rand_int_range(random, 0, (int)text->len + 1),
        size = g_rand_int_range(random, 1, 12);
    const char *piece = other + g_rand_int_range(random, 0, (int)strlen(other));
    switch (g_rand_int_range(random, 0, 4)) {
    case 0:
        g_string_insert_c(text, at, (char)g_rand_int_range(random, 0, 256));
        break;
    case 1:
        g_string_erase(text, at, MIN(size, (int)text->len - at));
        break;
    case 2:
        g_string_insert_len(text, at, piece, (gssize)strnlen(piece, (size_t)size));
        break;
    default:
        g_string_overwrite_len(text, (size_t)at, piece, 1);
    }
}

static void test_target(const void *data) {
    const FuzzTarget *target = data;
    g_autoptr(GRand) random = g_rand_new_with_seed(10);
    int seeds = (int)g_strv_length((char **)target->seeds);
    for (const char *const *seed = target->seeds; *seed; seed++) {
        if (!target->parse((Span){*seed, strlen(*seed)}))
            g_test_fail_printf("seed %d is refused", (int)(seed - target->seeds));
        for (int round = 0; round < ROUNDS; round++) {
            g_autoptr(GString) text = g_string_new(*seed);
            for (int changes = 1 + round % 4; changes > 0; changes--)
                change(text, target->seeds[g_rand_int_range(random, 0, seeds)], random);
            /* In a block of its exact size, so that a read past its end is seen. */
            g_autofree char *exact = g_memdup2(text->str, MAX(text->len, 1));
            target->parse((Span){exact, text->len});
        }
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (const FuzzTarget *target = fuzz_targets; target->name; target++) {
        g_autofree char *path = g_strconcat("/fuzz/", target->name, NULL);
        g_test_add_data_func(path, target, test_target);
    }
    return g_test_run();
}
