#include "store/query.h"

#include <string.h>

#include "base/json.h"

#define LOOK_AHEAD "300"

enum {
    USUAL_PAGE = 20,
    MOST_WORDS = 8,
};

struct Query {
    GString *sql;
    GArray *values; /* the SQL's place, then the parameters; zeros end it */
    GPtrArray *owned;
    bool filtered;
};

Query *query_new(const char *select) {
    Query *query = g_new(Query, 1);
    *query = (Query){g_string_new(select), g_array_new(true, true, sizeof(Value)),
                     g_ptr_array_new_with_free_func(g_free)};
    g_array_set_size(query->values, 1);
    return query;
}

void query_free(Query *query) {
    g_string_free(query->sql, true);
    g_array_unref(query->values);
    g_ptr_array_unref(query->owned);
    g_free(query);
}

void query_and(Query *query, const char *condition) {
    g_string_append(query->sql, query->filtered ? " AND (" : " WHERE (");
    query->filtered = true;
    for (const char *at = condition; *at; at++)
        if (*at == '?')
            g_string_append_printf(query->sql, "$%u", query->values->len - 1);
        else
            g_string_append_c(query->sql, *at);
    g_string_append_c(query->sql, ')');
}

void query_add(Query *query, const char *condition, Value value) {
    if (value_is_null(value))
        return;
    if (strchr(condition, '?'))
        g_array_append_val(query->values, value);
    query_and(query, condition);
}

void query_search(Query *query, const char *column, const char *text) {
    if (!text)
        return;
    g_autofree char *lower = g_utf8_strdown(text, -1);
    g_autofree char *condition = g_strconcat(column, " LIKE ? ESCAPE '!'", NULL);
    g_auto(GStrv) words = g_strsplit(lower, " ", MOST_WORDS);
    for (char **word = words; *word; word++) {
        g_autoptr(GString) literal = g_string_new(*word);
        g_string_replace(literal, "!", "!!", 0);
        g_string_replace(literal, "%", "!%", 0);
        g_string_replace(literal, "_", "!_", 0);
        char *pattern = g_strconcat("%", literal->str, "%", NULL);
        g_ptr_array_add(query->owned, pattern);
        query_where(query, condition, pattern);
    }
}

json_t *query_rows(Query *query, const char *rest, GError **error) {
    g_string_append(g_string_append_c(query->sql, ' '), rest);
    g_array_index(query->values, Value, 0) = value_of_text(query->sql->str);
    return db_select((const Value *)query->values->data, error);
}

json_t *query_one(Query *query, const char *what, GError **error) {
    json_auto_t *rows = query_rows(query, "", error);
    return json_array_size(rows) ? json_incref(json_array_get(rows, 0))
                                 : fail_null(error, ERROR_NOT_FOUND, "there is no such %s", what);
}

static void start_after(Query *query, const char *id_column, const json_t *paging) {
    g_autofree char *before = g_strconcat(id_column, " < ?", NULL);
    query_where(query, before, json_text_at(paging, "cursor"));
}

/* How far back a number of its rows reach: the further, the rarer. "" if there are fewer. */
static char *reach_of(const Filter *filter, const char *table, const char *id_column,
                      const json_t *paging, GError **error) {
    g_autofree char *select = g_strdup_printf("SELECT %s AS id FROM %s", id_column, table);
    g_autoptr(Query) query = query_new(select);
    query_add(query, filter->condition, filter->value);
    start_after(query, id_column, paging);
    json_auto_t *rows = query_rows(query, "ORDER BY 1 DESC LIMIT 1 OFFSET " LOOK_AHEAD, error);
    return g_strdup(json_text_or_empty(rows, "0.id"));
}

void query_filter(Query *query, const char *table, const char *id_column, const Filter *filters,
                  size_t count, const json_t *paging, GError **error) {
    size_t given = 0, rarest = 0;
    for (size_t i = 0; i < count; i++)
        given += !value_is_null(filters[i].value);
    g_autofree char *furthest = NULL;
    for (size_t i = 0; i < count && given > 1; i++) {
        if (value_is_null(filters[i].value))
            continue;
        g_autofree char *reach = reach_of(&filters[i], table, id_column, paging, error);
        if (furthest && strcmp(reach, furthest) >= 0)
            continue;
        g_free(furthest);
        furthest = g_steal_pointer(&reach);
        rarest = i;
    }
    for (size_t i = 0; i < count; i++) {
        g_autofree char *unindexed = g_strdup_printf("COALESCE(%s, FALSE)", filters[i].condition);
        query_add(query, given > 1 && i != rarest ? unindexed : filters[i].condition,
                  filters[i].value);
    }
}

json_t *query_page(Query *query, const char *id_column, const json_t *paging, GError **error) {
    size_t limit = (size_t)json_integer_at(paging, "limit");
    limit = limit ? limit : USUAL_PAGE;
    start_after(query, id_column, paging);
    Value one_more = value_of_integer((int64_t)limit + 1);
    g_array_append_val(query->values, one_more);
    g_autofree char *rest =
        g_strdup_printf("ORDER BY %s DESC LIMIT $%u", id_column, query->values->len - 1);
    json_t *items = query_rows(query, rest, error);
    if (!items)
        return NULL;
    bool more = json_array_remove(items, limit) == 0;
    return json_pack("{so sO?}", "items", items, "next_cursor",
                     more ? json_at(json_array_get(items, limit - 1), "id") : NULL);
}
