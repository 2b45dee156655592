#include "app/assessments/likeness.h"

#include "analysis/analysis.h"
#include "analysis/similarity.h"
#include "app/assessments/assessment.h"

enum {
    MOST_INDEXES = 32,
    MODEL_ANSWERS_AT_ONCE = 100,
    MOST_EXAMINED = 200,
    MOST_MATCHES_OF_A_KIND = 4,
};

/* For a query in which submissions are "s". */
#define BY_A_MODEL \
    "s.model IS NOT NULL AND s.first_verdict NOT IN ('RUNNER_UNAVAILABLE', 'GENERATION_FAILED')"
#define SHARED_WITH(organisation)        \
    "(s.organisation_id = " organisation \
    " OR s.user_id IN (SELECT id FROM users WHERE role = 'admin'))"
#define LAST_CODE \
    "(SELECT code FROM attempts WHERE submission_id = s.id ORDER BY number DESC LIMIT 1) AS code"

typedef struct {
    SimilarityIndex *index;
    int64_t count;
} Shelf;

static GMutex lock;
static GHashTable *shelves; /* by challenge */

static void shelf_free(void *data) {
    Shelf *shelf = data;
    similarity_index_free(shelf->index);
    g_free(shelf);
}

void likeness_store(const char *challenge_id, const char *answer_id, const GArray *prints,
                    GError **error) {
    g_autofree char *text = fingerprint_encode(prints);
    g_autofree char *name = g_strconcat("prints of ", challenge_id, NULL);
    g_auto(Transaction) transaction = db_begin(error);
    db_lock(name, error);
    db_run(error,
           "INSERT INTO answer_prints VALUES ($1, (SELECT COALESCE(MAX(number) + 1, 0) FROM"
           " answer_prints WHERE challenge_id = $1), $2, $3) ON CONFLICT (answer_id) DO NOTHING",
           challenge_id, answer_id, text);
    db_commit(&transaction, error);
}

static void store_model_answer(const char *challenge_id, const json_t *answer, GError **error) {
    g_autoptr(Version) version = assessment_version(answer, error);
    const Variant *variant =
        version ? version_variant(version, json_text_at(answer, "language"), error) : NULL;
    g_autoptr(GBytes) code = bytes_from_text(json_text_or_empty(answer, "code"));
    g_autoptr(Analysis) analysis =
        variant ? analysis_of(version->challenge, variant, code, error) : NULL;
    if (analysis)
        likeness_store(challenge_id, json_text_at(answer, "id"), analysis->prints, error);
}

/* Evaluations know nothing of this, so their answers are taken in when they are first needed. */
static void store_model_answers(const char *challenge_id, GError **error) {
    json_auto_t *answers = db_rows(
        error,
        "SELECT s.id, s.version_id, s.language, " LAST_CODE " FROM submissions s WHERE"
        " s.challenge_id = $1 AND s.finished_at IS NOT NULL AND " BY_A_MODEL " AND NOT EXISTS"
        " (SELECT 1 FROM answer_prints WHERE answer_id = s.id) ORDER BY s.id DESC LIMIT $2",
        challenge_id, MODEL_ANSWERS_AT_ONCE);
    JSON_EACH (answer, answers)
        store_model_answer(challenge_id, answer, error);
}

static Shelf *shelf_of(const char *challenge_id) {
    if (!shelves)
        shelves = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, shelf_free);
    Shelf *shelf = g_hash_table_lookup(shelves, challenge_id);
    if (shelf)
        return shelf;
    if (g_hash_table_size(shelves) == MOST_INDEXES)
        g_hash_table_remove_all(shelves);
    shelf = g_new(Shelf, 1);
    *shelf = (Shelf){similarity_index_new()};
    g_hash_table_insert(shelves, g_strdup(challenge_id), shelf);
    return shelf;
}

/* Likeness, best first. An answer's number in the index is its number in the store. */
static GArray *find_alike(const char *challenge_id, int64_t number, bool *is_conclusive,
                          GError **error) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    Shelf *shelf = shelf_of(challenge_id);
    json_auto_t *rows = db_rows(
        error,
        "SELECT prints FROM answer_prints WHERE challenge_id = $1 AND number >= $2 ORDER BY number",
        challenge_id, shelf->count);
    JSON_EACH (row, rows) {
        g_autoptr(GArray) prints = fingerprint_decode(json_text_or_empty(row, "prints"));
        shelf->count = similarity_index_add(shelf->index, prints) + 1;
    }
    if (number >= shelf->count)
        return fail_null(error, ERROR_UNAVAILABLE, "the stored fingerprints have a gap");
    *is_conclusive = similarity_is_conclusive(shelf->index, (unsigned)number);
    return similarity_index_match(shelf->index, (unsigned)number, SIMILARITY_THRESHOLD);
}

/* NULL for one that is erased, the same person's, or from an evaluation that is not shared. */
static json_t *describe_other(const json_t *assessment, unsigned number, GError **error) {
    const json_t *organisation = json_at(assessment, "organisation_id");
    json_t *other = db_row(
        error,
        "SELECT a.organisation_id = $3 AS is_own, u.name AS label, a.id AS assessment_id,"
        " t.language, t.code, f.prints FROM answer_prints f JOIN assessment_attempts t ON t.id ="
        " f.answer_id JOIN assessments a ON a.id = t.assessment_id JOIN users u ON u.id ="
        " a.candidate_id WHERE f.challenge_id = $1 AND f.number = $2 AND u.id <> $4 AND"
        " COALESCE(u.email, '') <> (SELECT COALESCE(email, id) FROM users WHERE id = $4)",
        json_at(assessment, "challenge_id"), number, organisation,
        json_at(assessment, "candidate_id"));
    return other ? other
                 : db_row(error,
                          "SELECT s.model AS label, s.language, " LAST_CODE ", f.prints FROM"
                          " answer_prints f JOIN submissions s ON s.id = f.answer_id WHERE"
                          " f.challenge_id = $1 AND f.number = $2 AND " SHARED_WITH("$3"),
                          json_at(assessment, "challenge_id"), number, organisation);
}

static json_t *match_of(const json_t *other, const Likeness *likeness) {
    bool is_own = json_flag_at(other, "is_own"), is_model = !json_at(other, "assessment_id");
    return json_pack("{ss ss ss? sf sb sO}", "source",
                     is_model ? "MODEL"
                     : is_own ? "CANDIDATE"
                              : "OTHER_ORGANISATION",
                     "label",
                     is_own || is_model ? json_text_at(other, "label")
                                        : "A candidate of another organisation",
                     "assessment_id", is_own ? json_text_at(other, "assessment_id") : NULL, "score",
                     likeness->score, "is_conclusive", likeness->is_conclusive, "language",
                     json_at(other, "language"));
}

/* What is not this organisation's own is shown only where its candidate has the same. */
static void add_lines(json_t *match, const json_t *own, const json_t *other, GError **error) {
    g_autoptr(GArray) a = fingerprint_decode(json_text_or_empty(own, "prints"));
    g_autoptr(GArray) b = fingerprint_decode(json_text_or_empty(other, "prints"));
    json_t *lines = fingerprint_matches(a, b);
    g_autoptr(GBytes) code = bytes_from_text(json_text_or_empty(other, "code"));
    g_autofree char *shown =
        json_flag_at(other, "is_own")
            ? bytes_to_text(code)
            : analysis_excerpt(language_find(json_text_at(other, "language")), code, lines, error);
    json_set_text(match, "code", shown);
    json_object_set_new(match, "matches", lines);
}

json_t *likeness_report(const json_t *assessment, const char *answer_id, bool in_full,
                        GError **error) {
    const char *challenge_id = json_text_at(assessment, "challenge_id");
    json_auto_t *own =
        db_row(error, "SELECT number, prints FROM answer_prints WHERE answer_id = $1", answer_id);
    if (!own)
        return NULL;
    store_model_answers(challenge_id, error);
    bool is_conclusive = false;
    g_autoptr(GArray) alike =
        find_alike(challenge_id, json_integer_at(own, "number"), &is_conclusive, error);
    json_auto_t *seen = json_object();
    json_t *matches = json_array();
    unsigned counts[2] = {0};
    for (unsigned i = 0; alike && i < MIN(alike->len, MOST_EXAMINED); i++) {
        const Likeness *likeness = &g_array_index(alike, Likeness, i);
        json_auto_t *other = describe_other(assessment, likeness->answer, error);
        bool is_model = !json_at(other, "assessment_id");
        const char *author = json_text_at(other, is_model ? "label" : "assessment_id");
        if (!author || json_object_get(seen, author) ||
            counts[is_model]++ >= MOST_MATCHES_OF_A_KIND)
            continue;
        json_object_set_new(seen, author, json_true());
        json_t *match = match_of(other, likeness);
        if (in_full)
            add_lines(match, own, other, error);
        json_array_append_new(matches, match);
    }
    return json_pack("{sf sb so}", "score", json_number_value(json_at(matches, "0.score")),
                     "is_conclusive", is_conclusive, "matches", matches);
}

json_t *model_baseline(const char *version_id, const char *organisation_id, GError **error) {
    g_autoptr(Query) query =
        query_new("SELECT s.model, COUNT(*) AS samples, COUNT(CASE WHEN s.first_verdict ="
                  " 'ACCEPTED' THEN 1 END) AS passed FROM submissions s");
    query_where(query,
                "s.challenge_id = (SELECT challenge_id FROM challenge_versions WHERE id = ?)"
                " AND s.version_id = ? AND " BY_A_MODEL,
                version_id ? version_id : "");
    query_where(query, SHARED_WITH("?"), organisation_id);
    return query_rows(query, "GROUP BY s.model ORDER BY s.model", error);
}
