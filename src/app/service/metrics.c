#include "app/service/metrics.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/settings.h"

static const double bounds[] = {0.001, 0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60};

typedef struct {
    double value; /* a histogram's sum */
    uint64_t count, at_most[G_N_ELEMENTS(bounds)];
} Series;

static GMutex lock;
static GTree *families; /* Metric -> GTree of labels -> Series */

static int by_name(const void *a, const void *b) {
    return strcmp(((const Metric *)a)->name, ((const Metric *)b)->name);
}

static Series *series_of(GTree *family, const char *labels) {
    Series *series = g_tree_lookup(family, labels);
    if (!series)
        g_tree_insert(family, g_strdup(labels), series = g_new0(Series, 1));
    return series;
}

static GTree *family_of(const Metric *metric) {
    if (!families)
        families = g_tree_new(by_name);
    GTree *family = g_tree_lookup(families, metric);
    if (!family)
        g_tree_insert(families, (void *)metric, family = g_tree_new((GCompareFunc)strcmp));
    if (!metric->labels[0])
        series_of(family, "");
    return family;
}

static void add_label(GString *labels, const char *name, const char *value) {
    g_string_append(g_string_append(labels, labels->len ? "," : ""), name);
    g_string_append(labels, "=\"");
    for (; value && *value; value++) {
        if (strchr("\\\"\n", *value))
            g_string_append_c(labels, '\\');
        g_string_append_c(labels, *value == '\n' ? 'n' : *value);
    }
    g_string_append_c(labels, '"');
}

void metric_record_labelled(const Metric *metric, double value, const char *const *labels) {
    g_autoptr(GString) key = g_string_sized_new(128);
    for (size_t i = 0; i < G_N_ELEMENTS(metric->labels) && metric->labels[i]; i++)
        add_label(key, metric->labels[i], labels[i]);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    Series *series = series_of(family_of(metric), key->str);
    series->value = metric->type == METRIC_GAUGE ? value : series->value + value;
    series->count++;
    for (size_t i = 0; i < G_N_ELEMENTS(bounds); i++)
        series->at_most[i] += value <= bounds[i];
}

void metric_declare(const Metric *metric) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    family_of(metric);
}

#define EACH_NODE(node, tree) \
    for (GTreeNode *node = g_tree_node_first(tree); node; (node) = g_tree_node_next(node))

void metric_zero(const Metric *metric) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    EACH_NODE (node, family_of(metric))
        *(Series *)g_tree_node_value(node) = (Series){0};
}

static void print_sample(GString *text, const char *name, const char *suffix, const char *labels,
                         double value) {
    g_string_append_printf(text, "%s%s%s%s%s %.15g\n", name, suffix, *labels ? "{" : "", labels,
                           *labels ? "}" : "", value);
}

static void print_histogram(GString *text, const char *name, const char *labels,
                            const Series *series) {
    for (size_t i = 0; i <= G_N_ELEMENTS(bounds); i++) {
        bool last = i == G_N_ELEMENTS(bounds);
        g_autofree char *bound = last ? g_strdup("+Inf") : g_strdup_printf("%g", bounds[i]);
        g_autoptr(GString) bucket = g_string_new(labels);
        add_label(bucket, "le", bound);
        print_sample(text, name, "_bucket", bucket->str,
                     (double)(last ? series->count : series->at_most[i]));
    }
    print_sample(text, name, "_sum", labels, series->value);
    print_sample(text, name, "_count", labels, (double)series->count);
}

static gboolean print_family(void *key, void *family, void *text) {
    static const char *const types[] = {"counter", "gauge", "histogram"};
    const Metric *metric = key;
    g_autofree char *name = g_strconcat(setting_text("metrics-prefix"), "_", metric->name, NULL);
    g_string_append_printf(text, "# HELP %s %s\n# TYPE %s %s\n", name, metric->help, name,
                           types[metric->type]);
    EACH_NODE (node, family) {
        const Series *series = g_tree_node_value(node);
        if (metric->type == METRIC_HISTOGRAM)
            print_histogram(text, name, g_tree_node_key(node), series);
        else
            print_sample(text, name, "", g_tree_node_key(node), series->value);
    }
    return false;
}

char *metrics_to_text(void) {
    GString *text = g_string_new(NULL);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (families)
        g_tree_foreach(families, print_family, text);
    return g_string_free(text, false);
}
