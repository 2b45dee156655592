/* The target that FUZZ_TARGET names. Its seeds go into the corpus, which is the last argument. */
#include <stdint.h>

#include "targets.h"

int LLVMFuzzerInitialize(const int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const FuzzTarget *target = fuzz_targets;

int LLVMFuzzerInitialize(const int *count, char ***arguments) {
    while (target->name && g_strcmp0(target->name, g_getenv("FUZZ_TARGET")) != 0)
        target++;
    g_assert(target->name);
    g_log_set_always_fatal(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
    for (int i = 0; target->seeds[i]; i++) {
        g_autofree char *path = g_strdup_printf("%s/seed-%d", (*arguments)[*count - 1], i);
        g_file_set_contents(path, target->seeds[i], -1, NULL);
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    target->parse((Span){(const char *)data, size});
    return 0;
}
