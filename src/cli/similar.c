#include "analysis/analysis.h"
#include "analysis/similarity.h"
#include "base/error.h"
#include "base/json.h"
#include "base/list.h"
#include "challenge/tree.h"
#include "cli/command.h"
#include "cli/result_text.h"

enum {
    MOST_FILE_BYTES = 16 << 20,
    MATCHES_SHOWN = 6,
};

static char **starters;
static double threshold = SIMILARITY_THRESHOLD;
static gboolean as_json;

static const GOptionEntry options[] = {
    {"starter", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &starters,
     "Code that every author was given; may be repeated", "FILE"},
    {"threshold", 0, 0, G_OPTION_ARG_DOUBLE, &threshold, "The least score to report (17)", "SCORE"},
    {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print a line of JSON for each pair"},
    {0},
};

typedef struct {
    char *path;
    GArray *prints;
    GError *error;
} Source;

typedef struct {
    const Source *a, *b;
    double score;
} Pair;

static void source_free(void *data) {
    Source *source = data;
    g_free(source->path);
    if (source->prints)
        g_array_unref(source->prints);
    g_clear_error(&source->error);
    g_free(source);
}

/* Takes `path`. A file that is named twice is not a copy of itself. */
static void add_source(GPtrArray *sources, GHashTable *seen, char *path) {
    Source *source = g_new0(Source, 1);
    source->path = path;
    if (g_hash_table_add(seen, g_canonicalize_filename(path, NULL)))
        g_ptr_array_add(sources, source);
    else
        source_free(source);
}

static bool find_sources(char **paths, GPtrArray *sources, GHashTable *seen, GError **error) {
    for (char **path = paths; path && *path; path++) {
        if (!g_file_test(*path, G_FILE_TEST_EXISTS))
            return fail(error, ERROR_INPUT, "%s does not exist", *path);
        if (!g_file_test(*path, G_FILE_TEST_IS_DIR)) {
            if (!language_of_file(*path))
                return fail(error, ERROR_INPUT, "%s is in no language that assay knows", *path);
            add_source(sources, seen, g_strdup(*path));
            continue;
        }
        g_autoptr(Tree) folder = tree_open_folder(*path, error);
        if (*error)
            return false;
        FOR_EACH (TreeEntry, entry, folder->entries)
            if (language_of_file(entry->name) && !entry->stray)
                add_source(sources, seen, g_build_filename(*path, entry->name, NULL));
    }
    return true;
}

static void read_source(void *item, G_GNUC_UNUSED void *data) {
    Source *source = item;
    g_autoptr(GBytes) saved = bytes_read_file(source->path, MOST_FILE_BYTES, &source->error);
    g_autoptr(GBytes) code = saved ? text_normalise(source->path, saved, &source->error) : NULL;
    if (!source->error)
        source->prints = analysis_fingerprint(language_of_file(source->path), code, &source->error);
}

static void note(const char *path, const char *message) {
    g_autofree char *line = g_strdup_printf("%s: %s", path, message);
    g_autofree char *safe = terminal_safe(line);
    fprintf(stderr, "%s\n", safe);
}

/* A file that cannot be used is left out, unless it is `required`. */
static bool read_sources(GPtrArray *sources, bool required, GError **error) {
    GThreadPool *pool = g_thread_pool_new(read_source, NULL, (int)g_get_num_processors(), 0, NULL);
    FOR_EACH (Source, source, sources)
        g_thread_pool_push(pool, source, NULL);
    g_thread_pool_free(pool, FALSE, TRUE);
    for (unsigned i = sources->len; i-- > 0;) {
        const Source *source = sources->pdata[i];
        if (!source->error)
            continue;
        if (required || source->error->code == ERROR_UNAVAILABLE)
            return fail(error, source->error->code, "%s: %s", source->path, source->error->message);
        g_autofree char *reason = g_strconcat("skipped: ", source->error->message, NULL);
        note(source->path, reason);
        g_ptr_array_remove_index(sources, i);
    }
    return true;
}

static int best_first(const void *a, const void *b) {
    double first = ((const Pair *)a)->score, second = ((const Pair *)b)->score;
    return (first < second) - (first > second);
}

static GArray *find_pairs(const GPtrArray *sources, const GPtrArray *given) {
    g_autoptr(SimilarityIndex) index = similarity_index_new();
    FOR_EACH (Source, source, sources) {
        FOR_EACH (Source, starter, given)
            fingerprint_subtract(source->prints, starter->prints);
        if (!similarity_is_conclusive(index, similarity_index_add(index, source->prints)))
            note(source->path, "inconclusive: too short to tell a copy from a coincidence");
    }
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(Pair));
    for (unsigned a = 0; a < sources->len; a++) {
        g_autoptr(GArray) found = similarity_index_match(index, a, threshold);
        for (unsigned i = 0; i < found->len; i++) {
            const Likeness *likeness = &g_array_index(found, Likeness, i);
            Pair pair = {sources->pdata[a], sources->pdata[likeness->answer], likeness->score};
            if (likeness->answer > a && likeness->is_conclusive)
                g_array_append_val(pairs, pair);
        }
    }
    g_array_sort(pairs, best_first);
    return pairs;
}

static void print_pair(const Pair *pair) {
    json_auto_t *matches = fingerprint_matches(pair->a->prints, pair->b->prints);
    if (as_json) {
        json_t *record = json_object();
        json_set_text(record, "a", pair->a->path);
        json_set_text(record, "b", pair->b->path);
        json_object_set_new(record, "score", json_real(pair->score));
        json_object_set(record, "matches", matches);
        print_record(record);
        return;
    }
    g_autofree char *a = terminal_safe(pair->a->path), *b = terminal_safe(pair->b->path);
    printf("%5.1f  %s  %s\n       lines", pair->score, a, b);
    for (size_t i = 0; i < MIN(json_array_size(matches), MATCHES_SHOWN); i++) {
        const json_t *match = json_array_get(matches, i);
        printf("%s %d-%d ~ %d-%d", i ? "," : "", (int)json_integer_at(match, "a.0"),
               (int)json_integer_at(match, "a.1"), (int)json_integer_at(match, "b.0"),
               (int)json_integer_at(match, "b.1"));
    }
    puts(json_array_size(matches) > MATCHES_SHOWN ? ", ..." : "");
}

static int run(char **operands, GError **error) {
    if (!*operands)
        return fail(error, ERROR_INPUT, "usage: assay similar PATH... [--starter FILE]");
    if (!(threshold >= 0 && threshold <= 100))
        return fail(error, ERROR_INPUT, "--threshold must be between 0 and 100");
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) given = g_ptr_array_new_with_free_func(source_free);
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(source_free);
    if (!find_sources(starters, given, seen, error) ||
        !find_sources(operands, sources, seen, error) || !read_sources(given, true, error) ||
        !read_sources(sources, false, error))
        return ERROR_INPUT;
    if (sources->len < 2)
        return fail(error, ERROR_INPUT, "there must be at least two source files to compare");
    g_autoptr(GArray) pairs = find_pairs(sources, given);
    for (unsigned i = 0; i < pairs->len; i++)
        print_pair(&g_array_index(pairs, Pair, i));
    fflush(stdout);
    fprintf(stderr, "%u files; pairs that score %g or more: %u\n", sources->len, threshold,
            pairs->len);
    return EXIT_PASSED;
}

const CliCommand similar_command = {
    "similar", "PATH...", "Find source files that may be copies of each other", 0, options, run,
};
