/* Reads what a harness wrote (docs/harness.md). The solution can write to the same pipe, so only
 * what is authenticated counts. */
#pragma once

#include "base/bytes.h"
#include "runner/job.h"
#include "runner/outcome.h"

typedef struct {
    Span memo;     /* within the records; empty if there is none */
    bool begun;    /* the harness read its parcel */
    bool finished; /* it wrote its last record */
    bool tampered;
    Verdict verdict; /* of a script, or of a failure outside any test; else ACCEPTED */
    char *message;
    GPtrArray *tests; /* Planned, in the order of the plan */
    GHashTable *by_name;
} Testimony;

typedef struct {
    char *name, *message;
    bool reported, dropped;
    Verdict verdict;
} Planned;

typedef struct {
    const char *key, *proof;
} Secrets;

void testimony_read(Testimony *testimony, Span records, TestKind kind, Secrets secrets);
/* Whether the last record of unit tests is "done". If it is forged, they have failed anyway. */
bool testimony_seems_done(const GByteArray *records);
void testimony_clear(Testimony *testimony);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Testimony, testimony_clear)
