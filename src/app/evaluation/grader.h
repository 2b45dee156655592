/* Grades many solutions for one thread. It keeps the runner busy but not flooded, and runs
 * identical solutions once. */
#pragma once

#include "dispatch/dispatch.h"
#include "grading/grading.h"

typedef struct Grader Grader;

/* Something that another thread has for the evaluation's own. */
typedef struct Mail Mail;
struct Mail {
    bool (*deliver)(Mail *mail, GError **error);
};

/* `grade` is lent: the fields of a result, as they stand in a line of results.jsonl. With
 * `visible_only` it has only "feedback", the request to repair the solution. */
typedef bool (*GradeHandler)(void *data, const json_t *grade, GError **error);

/* Outcomes arrive in `mailbox`, whose reader is to deliver them. */
Grader *grader_new(Dispatcher *dispatcher, GAsyncQueue *mailbox);
/* The handler may be called before this returns. */
bool grader_add(Grader *grader, const Grading *grading, const GPtrArray *solution,
                GradeHandler handler, void *data, GError **error);
/* Whether more solutions would keep the runner busier. */
bool grader_is_hungry(const Grader *grader);
/* Cancels every job and waits for the dispatcher to let go. Mail must not be delivered after it. */
void grader_free(Grader *grader);

/* The grade of a sample that never reached a runner. */
json_t *grade_without_run(Verdict verdict, const char *message);
