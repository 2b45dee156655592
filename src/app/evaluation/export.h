/* Finished runs in other programs' formats. A format is a file in export/. */
#pragma once

#include <stdio.h>

#include "app/evaluation/comparison.h"

/* `runs` holds Scoreboards that were loaded from their folders. */
typedef bool (*Exporter)(FILE *out, const GPtrArray *runs, GError **error);

bool export_csv(FILE *out, const GPtrArray *runs, GError **error);
bool export_junit(FILE *out, const GPtrArray *runs, GError **error);
bool export_html(FILE *out, const GPtrArray *runs, GError **error);

/* One value of a CSV file, which no spreadsheet takes for a formula. NULL is an empty one. */
void csv_write_cell(FILE *out, const json_t *value);

/* "-" is standard output. A run's own files are refused. */
bool export_to_path(Exporter exporter, const char *path, const GPtrArray *runs, GError **error);
/* As fprintf, with each argument made plain text for XML and HTML. */
void markup_print(FILE *out, const char *format, ...) G_GNUC_PRINTF(2, 3);
