#include "runner/builds.h"

#include "base/digest.h"
#include "base/list.h"
#include "base/settings.h"

enum {
    MOST_KEPT_BYTES = 32 << 20,
    ENTRY_OVERHEAD = 1024
};

typedef struct {
    char *key;
    Program *program;
    size_t size;
    GList link;
} Entry;

static struct {
    GMutex lock;
    GHashTable *by_key;
    GQueue by_use; /* the latest first */
    size_t size;
} kept;

static char *key_of(const Job *job, const JobRun *run, bool with_solution) {
    Digest digest;
    digest_init(&digest);
    digest_add_text(&digest, job->language);
    digest_add_number(&digest, job->kind);
    digest_add_number(&digest, with_solution);
    if (with_solution) {
        digest_add_files(&digest, job->files);
        digest_add_strings(&digest, job->compiler_options);
        digest_add_number(&digest, job->compiles_entry_alone);
        digest_add_strings(&digest, job->exports);
    }
    if (run) {
        digest_add_files(&digest, run->files);
        digest_add_bytes(&digest, run->script);
    }
    return digest_finish(&digest);
}

static Program *recall(const char *key) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&kept.lock);
    Entry *entry = kept.by_key ? g_hash_table_lookup(kept.by_key, key) : NULL;
    if (!entry)
        return NULL;
    g_queue_unlink(&kept.by_use, &entry->link);
    g_queue_push_head_link(&kept.by_use, &entry->link);
    return g_atomic_rc_box_acquire(entry->program);
}

static void shrink_to(size_t size) {
    while (kept.size > size) {
        g_autofree Entry *entry = g_queue_pop_tail_link(&kept.by_use)->data;
        g_hash_table_remove(kept.by_key, entry->key);
        kept.size -= entry->size;
        program_unref(entry->program);
    }
}

static size_t size_of(const GPtrArray *files) {
    size_t size = 0;
    FOR_EACH (File, file, files)
        size += g_bytes_get_size(file->content);
    return size;
}

static void keep(const char *key, Program *program) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&kept.lock);
    if (!kept.by_key)
        kept.by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (g_hash_table_contains(kept.by_key, key))
        return;
    Entry *entry = g_new0(Entry, 1);
    size_t size =
        ENTRY_OVERHEAD + program->log->len + size_of(program->files) + size_of(program->parcel);
    *entry = (Entry){g_strdup(key), g_atomic_rc_box_acquire(program), size, {.data = entry}};
    g_hash_table_insert(kept.by_key, entry->key, entry);
    g_queue_push_head_link(&kept.by_use, &entry->link);
    kept.size += size;
    shrink_to(MOST_KEPT_BYTES);
}

Program *builds_get(Task *task, const JobRun *run, GError **error) {
    g_autofree char *key = key_of(task->job, run, true);
    g_autoptr(Program) program = recall(key);
    if (program)
        return g_steal_pointer(&program);
    program = program_new();
    if (!task->toolchain->language->driver->build(task, run, program, error))
        return NULL;
    /* A refusal may come from a limit, which another try could stay within. */
    if (!program->rejected && !setting_enabled("cold"))
        keep(key, program);
    return g_steal_pointer(&program);
}

void builds_add_memo(const Task *task, const JobRun *run, GPtrArray *fields) {
    g_autofree char *key = key_of(task->job, run, false);
    g_autoptr(Program) memo = recall(key);
    files_extend(fields, memo ? memo->parcel : NULL);
}

void builds_keep_memo(const Task *task, const JobRun *run, Span memo) {
    if (!memo.size || setting_enabled("cold"))
        return;
    g_autofree char *key = key_of(task->job, run, false);
    g_autoptr(Program) holder = program_new();
    g_autoptr(GBytes) content = g_bytes_new(memo.data, memo.size);
    files_add(holder->parcel, "memo", content);
    keep(key, holder);
}

void builds_forget_all(void) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&kept.lock);
    shrink_to(0);
}
