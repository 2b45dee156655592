/* What dispatchers and runners keep in Redis. None of it is the truth: a dispatcher holds each job
 * until its outcome arrives, and adds it again if its entry has gone. A runner drops a job whose
 * entry has gone, which is also how one is cancelled. */
#pragma once

#include "dispatch/redis/connection.h"
#include "runner/message.h"

#define KEY_JOBS "assay:jobs:"          /* LANGUAGE: a stream of {from: DISPATCHER, job: MESSAGE} */
#define KEY_OUTCOMES "assay:outcomes:"  /* DISPATCHER: a stream of {outcome: MESSAGE} */
#define KEY_BLOB "assay:blob:"          /* HASH: a large file of a job's */
#define KEY_RUNNERS "assay:runners"     /* a set of ids */
#define KEY_RUNNER "assay:runner:"      /* ID: its card, which expires without a heartbeat */
#define KEY_SET_ASIDE "assay:set-aside" /* a stream of the latest jobs that killed runners */
#define RUNNER_GROUP "runners"

enum {
    KEPT_SECONDS = 3600, /* of blobs, and of outcomes that nobody collects */
    BLOCK_MS = 500,
    RECONNECT_PAUSE_US = 200000,
};

/* The silence after which a runner counts as dead. */
int64_t fleet_timeout_us(void);
/* How often each side looks after its jobs. */
int64_t fleet_tick_us(void);

/* NULL unless `field` holds a message. */
Message *message_of_field(const Reply *field);
/* Queues the removal of a job's entry. */
void entry_remove(Redis *redis, const char *language, const char *entry);

/* Replaces the message's large blobs by their hashes, and returns them as files of those names. */
GPtrArray *blobs_detach(Message *message);
/* Stores those that Redis lacks. `seen` spares a batch of jobs from asking twice. */
void blobs_publish(Redis *redis, const GPtrArray *blobs, GHashTable *seen);

/* The blobs that a runner has fetched, the least recently used going first. */
typedef struct BlobCache BlobCache;
BlobCache *blob_cache_new(void);
void blob_cache_free(BlobCache *cache);
/* Undoes blobs_detach(). False if a blob is missing or damaged. */
bool blobs_attach(BlobCache *cache, Redis *redis, Message *message);
