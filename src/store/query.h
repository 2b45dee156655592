/* A list with optional filters. Each filter is in the SQL only when it is used, so that the
 * database can pick the index for it. */
#pragma once

#include "store/db.h"

typedef struct Query Query;

/* `select` has no WHERE of its own. */
Query *query_new(const char *select);
void query_free(Query *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Query, query_free)

/* Adds a condition in which every ? is `value`, unless that is NULL. The value is borrowed. */
#define query_where(query, condition, value) query_add(query, condition, VALUE(value))
void query_add(Query *query, const char *condition, Value value);
/* Adds a condition that has no parameter. */
void query_and(Query *query, const char *condition);
/* Each word of `text`, which may be NULL, must occur in `column`, which is in lower case. */
void query_search(Query *query, const char *column, const char *text);

/* A condition on one table for which it has an index that ends with the id. */
typedef struct {
    const char *condition;
    Value value; /* for its ?; without one, anything but NULL */
} Filter;

/* Adds the filters whose value is not NULL, for a page. The database would not know which of them
 * is rarest, and so which index to read; a short look at each index tells. */
void query_filter(Query *query, const char *table, const char *id_column, const Filter *filters,
                  size_t count, const json_t *paging, GError **error);

/* `rest` is ORDER BY and the like. */
json_t *query_rows(Query *query, const char *rest, GError **error);
/* The first row, or ERROR_NOT_FOUND naming `what`. */
json_t *query_one(Query *query, const char *what, GError **error);
/* {items, next_cursor}, newest first, by the "cursor" and "limit" of `paging`. `id_column` must be
 * selected as "id". */
json_t *query_page(Query *query, const char *id_column, const json_t *paging, GError **error);
