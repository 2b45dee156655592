/* Where the server's data is: an SQLite file in the data folder, or the database setting's URL. */
#pragma once

#include <glib.h>
#include <stdbool.h>

char *data_folder(void);
char *data_file(void);
/* Until this process ends. */
bool data_folder_lock(GError **error);
/* For db_open. */
char *store_location(void);

typedef enum {
    STORE_VISIT, /* beside any server */
    STORE_SERVE, /* an SQLite file has one server, until this process ends */
} StoreUse;

/* Makes the folder and the file, for their owner alone, and takes the lock that `use` needs. */
bool store_prepare(StoreUse use, GError **error);
/* Prepares and opens. */
bool store_open(StoreUse use, GError **error);
/* Removes an SQLite store that has been prepared for serving, and is not open. */
void store_remove(void);
