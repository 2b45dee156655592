#include "app/evaluation/failures.h"

#include <string.h>

#include "base/json.h"
#include "base/list.h"

#define LINE_BREAK " | "

enum {
    MOST_CAUSE_CHARACTERS = 200,
    MOST_SHAPE_BYTES = 60,
    MOST_GROUPS = 5000,
};

/* A compiler's log begins with where it was, and its first error says why. */
static const char *first_error(const char *log) {
    const char *found = strcasestr(log, "error");
    while (found && found > log && found[-1] != '\n')
        found--;
    while (!found && *log == '#' && strchr(log, '\n'))
        log = strchr(log, '\n') + 1;
    return found ? found : log;
}

static void append_words(GString *line, const char *text, bool one_line) {
    for (size_t count = 0; *text && !(one_line && *text == '\n'); text = g_utf8_next_char(text)) {
        if (count++ == MOST_CAUSE_CHARACTERS) {
            g_string_append(line, "...");
            break;
        }
        if (*text == '\n' && line->len > 0 && !g_str_has_suffix(line->str, LINE_BREAK) && text[1])
            g_string_append(line, LINE_BREAK);
        else if (!g_ascii_isspace(*text))
            g_string_append_len(line, text, g_utf8_next_char(text) - text);
        else if (line->len > 0 && line->str[line->len - 1] != ' ')
            g_string_append_c(line, ' ');
    }
}

/* One frame of a stack trace says where; the others are noise in a summary. */
static void cut_stack_trace(GString *line) {
    const char *first = strstr(line->str, LINE_BREAK "at ");
    const char *second = first ? strstr(first + 1, LINE_BREAK "at ") : NULL;
    if (second)
        g_string_truncate(line, (size_t)(second - line->str));
}

char *failure_cause(const json_t *attempt, bool truncated) {
    const char *log = json_text_or_empty(attempt, "compile_output");
    const char *message = json_text_or_empty(attempt, "message");
    const char *err = json_text_or_empty(attempt, "stderr");
    GString *line = g_string_new(truncated ? "(truncated reply) " : "");
    if (*log && json_text_is(attempt, "verdict", verdict_name(VERDICT_COMPILE_ERROR)))
        append_words(line, first_error(log), true);
    else
        append_words(line, message, false);
    cut_stack_trace(line);
    /* How a process ended does not say why. */
    if (*err &&
        (g_str_has_prefix(message, "exited with") || g_str_has_prefix(message, "killed by")))
        append_words(g_string_append(line, ": "), first_error(err + strspn(err, "\n")), true);
    return g_strchomp(g_string_free(line, false));
}

/* The start of a cause, without the values that differ from task to task. */
static char *shape_of(Verdict verdict, const char *cause) {
    GString *shape = g_string_new(verdict_name(verdict));
    size_t most = shape->len + MOST_SHAPE_BYTES;
    const char *stops = verdict == VERDICT_WRONG_ANSWER ? "|([{=!<>'\"" : "|([{";
    for (const char *at = cause; *at && shape->len < most; at++) {
        const char *closing = strchr("'\"`", *at) ? strchr(at + 1, *at) : NULL;
        if (at > cause && strchr(stops, *at))
            break;
        /* The name of a missing module is the whole point. */
        if (closing && !strcasestr(shape->str, "module"))
            at = closing;
        else if (!g_ascii_isdigit(*at) && !strchr("-. ", *at))
            g_string_append_c(shape, *at);
    }
    return g_string_free(shape, false);
}

static void group_free(void *data) {
    g_free(((FailureGroup *)data)->cause);
    g_free(data);
}

Failures *failures_new(void) {
    Failures *failures = g_new(Failures, 1);
    *failures = (Failures){0, g_ptr_array_new_with_free_func(group_free),
                           g_ptr_array_new_with_free_func(group_free),
                           g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return failures;
}

static FailureGroup *add_group(GPtrArray *groups, Verdict verdict) {
    FailureGroup *group = g_new(FailureGroup, 1);
    *group = (FailureGroup){verdict};
    g_ptr_array_add(groups, group);
    return group;
}

/* Keeps the earliest, so that the summary does not depend on which sample finished first. */
static void join(FailureGroup *group, const char *cause, const FailedSample *sample) {
    if (group->count++ == 0 || sample->order < group->examples[0].order) {
        g_free(group->cause);
        group->cause = g_strdup(cause);
    }
    FailedSample carried = *sample;
    for (size_t i = 0; i < EXAMPLES_PER_GROUP && carried.challenge; i++) {
        FailedSample here = group->examples[i];
        if (!here.challenge || carried.order < here.order)
            group->examples[i] = carried;
        if (here.challenge == sample->challenge)
            break;
        if (!here.challenge || carried.order < here.order)
            carried = here;
    }
}

/* A task's samples that fail in the very same words share a group. */
static FailureGroup *own_group(Failures *failures, Verdict verdict, const char *cause,
                               const FailedSample *sample) {
    FOR_EACH (FailureGroup, group, failures->singly)
        if (group->verdict == verdict && group->examples[0].challenge == sample->challenge &&
            g_str_equal(group->cause, cause))
            return group;
    return add_group(failures->singly, verdict);
}

void failures_add(Failures *failures, Verdict verdict, const char *cause,
                  const FailedSample *sample) {
    if (++failures->count <= FAILURES_LISTED_SINGLY)
        join(own_group(failures, verdict, cause, sample), cause, sample);
    g_autofree char *shape = shape_of(verdict, cause);
    if (failures->groups->len >= MOST_GROUPS && !g_hash_table_contains(failures->by_shape, shape)) {
        cause = "other causes";
        shape[strlen(verdict_name(verdict))] = '\0';
    }
    FailureGroup *group = g_hash_table_lookup(failures->by_shape, shape);
    if (!group) {
        group = add_group(failures->groups, verdict);
        g_hash_table_insert(failures->by_shape, g_steal_pointer(&shape), group);
    }
    join(group, cause, sample);
}

static int by_size_and_order(const void *a, const void *b) {
    const FailureGroup *first = *(FailureGroup *const *)a, *second = *(FailureGroup *const *)b;
    if (first->count != second->count)
        return first->count > second->count ? -1 : 1;
    return first->examples[0].order < second->examples[0].order ? -1 : 1;
}

void failures_sort(Failures *failures) {
    g_ptr_array_sort(failures->groups, by_size_and_order);
    g_ptr_array_sort(failures->singly, by_size_and_order);
}

const GPtrArray *failures_to_show(const Failures *failures) {
    return failures->count <= FAILURES_LISTED_SINGLY ? failures->singly : failures->groups;
}

void failures_free(Failures *failures) {
    g_ptr_array_unref(failures->groups);
    g_ptr_array_unref(failures->singly);
    g_hash_table_unref(failures->by_shape);
    g_free(failures);
}
