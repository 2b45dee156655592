/* Asks one model many things at once, on a thread of its own. It retries what may succeed later,
 * slows down when the service says so, and stops for good when nothing can succeed. */
#pragma once

#include "llm/model.h"

typedef struct Client Client;

/* Called once a chat, on the client's thread. It takes the reply. */
typedef void (*ReplyHandler)(Reply *reply, void *data);

/* The model and the options must outlive the client. */
Client *client_new(const Model *model, const ChatOptions *options);
/* May be called from any thread. The chat is copied. */
void client_ask(Client *client, const Chat *chat, ReplyHandler handler, void *data);
/* Why the client is waiting or retrying, for a progress display; NULL when all is well. */
char *client_trouble(Client *client);
/* Abandons what is unanswered, without calling its handlers. */
void client_free(Client *client);
