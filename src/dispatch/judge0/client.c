#include "dispatch/judge0/client.h"

#include <curl/curl.h>
#include <string.h>

#include "base/bytes.h"
#include "base/error.h"
#include "base/json.h"
#include "base/settings.h"
#include "dispatch/judge0/wire.h"

#define ENCODED "base64_encoded=true"
#define FIELDS                                                                                  \
    "&fields=status,stdout,stderr,compile_output,message,exit_code,exit_signal,time,wall_time," \
    "memory"

enum {
    CONNECT_SECONDS = 5,
    REQUEST_SECONDS = 30,
    MOST_REPLY_BYTES = 256 << 20,
    QUOTED_BYTES = 300,
    MOST_FAULTS = 3,
    FIRST_PAUSE_US = 20000,
    LONGEST_PAUSE_US = G_USEC_PER_SEC,
};

struct Judge0Client {
    CURL *transfer;
    struct curl_slist *headers;
    GString *reply;
    const atomic_bool *abandoned;
    long status; /* of the last request; 0 without a response */
};

const char *judge0_base_url(void) {
    const char *url = setting_text("judge0-base-url");
    url = url ? url : g_getenv("JUDGE0_BASE_URL");
    return url && *url ? url : NULL;
}

static size_t on_data(char *chunk, G_GNUC_UNUSED size_t one, size_t size, void *reply) {
    return g_string_append_len(reply, chunk, (gssize)size)->len <= MOST_REPLY_BYTES ? size : 0;
}

static int on_progress(void *data, G_GNUC_UNUSED curl_off_t to_receive,
                       G_GNUC_UNUSED curl_off_t received, G_GNUC_UNUSED curl_off_t to_send,
                       G_GNUC_UNUSED curl_off_t sent) {
    return *((Judge0Client *)data)->abandoned;
}

static struct curl_slist *make_headers(void) {
    struct curl_slist *headers = curl_slist_append(NULL, "Content-Type: application/json");
    headers = curl_slist_append(headers, "Expect:");
    const char *token = g_getenv("JUDGE0_AUTH_TOKEN");
    g_autofree char *authentication = g_strconcat("X-Auth-Token: ", token, NULL);
    if (token && *token)
        headers = curl_slist_append(headers, g_strdelimit(authentication, "\r\n", ' '));
    g_auto(GStrv) more = setting_list("judge0-headers");
    for (char **line = more; *line; line++)
        headers = curl_slist_append(headers, g_strdelimit(*line, "\r\n", ' '));
    return headers;
}

/* Redirects are not followed: they would carry the token elsewhere. */
Judge0Client *judge0_client_new(const atomic_bool *abandoned) {
    Judge0Client *client = g_new(Judge0Client, 1);
    *client = (Judge0Client){curl_easy_init(), make_headers(), g_string_new(NULL), abandoned};
    CURL *transfer = client->transfer;
    curl_easy_setopt(transfer, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(transfer, CURLOPT_HTTPHEADER, client->headers);
    curl_easy_setopt(transfer, CURLOPT_USERAGENT, "assay/" ASSAY_VERSION);
    curl_easy_setopt(transfer, CURLOPT_WRITEFUNCTION, on_data);
    curl_easy_setopt(transfer, CURLOPT_WRITEDATA, client->reply);
    curl_easy_setopt(transfer, CURLOPT_XFERINFOFUNCTION, on_progress);
    curl_easy_setopt(transfer, CURLOPT_XFERINFODATA, client);
    curl_easy_setopt(transfer, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(transfer, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(transfer, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(transfer, CURLOPT_TIMEOUT, (long)REQUEST_SECONDS);
    return client;
}

void judge0_client_free(Judge0Client *client) {
    if (!client)
        return;
    curl_easy_cleanup(client->transfer);
    curl_slist_free_all(client->headers);
    g_string_free(client->reply, true);
    g_free(client);
}

static json_t *request(Judge0Client *client, const char *path, const json_t *body, GError **error) {
    const char *base = judge0_base_url();
    g_autofree char *url = g_strconcat(base, path + g_str_has_suffix(base, "/"), NULL);
    g_autofree char *text = body ? json_dumps(body, JSON_COMPACT | JSON_REAL_PRECISION(15)) : NULL;
    curl_easy_setopt(client->transfer, CURLOPT_URL, url);
    if (text)
        curl_easy_setopt(client->transfer, CURLOPT_POSTFIELDS, text);
    else
        curl_easy_setopt(client->transfer, CURLOPT_HTTPGET, 1L);
    g_string_truncate(client->reply, 0);
    client->status = 0;
    CURLcode code = curl_easy_perform(client->transfer);
    if (code != CURLE_OK) {
        fail(error, ERROR_UNAVAILABLE, "Judge0 is unreachable: %s", curl_easy_strerror(code));
        return NULL;
    }
    curl_easy_getinfo(client->transfer, CURLINFO_RESPONSE_CODE, &client->status);
    const GString *reply = client->reply;
    json_t *json =
        client->status / 100 == 2 ? json_loadb(reply->str, reply->len, JSON_ALLOW_NUL, NULL) : NULL;
    g_autofree char *said =
        json ? NULL : g_utf8_make_valid(reply->str, (gssize)MIN(reply->len, QUOTED_BYTES));
    if (!json)
        fail(error, ERROR_UNAVAILABLE, "Judge0 answered with HTTP %ld %s", client->status, said);
    return json;
}

json_t *judge0_get(Judge0Client *client, const char *path, GError **error) {
    return request(client, path, NULL, error);
}

/* Each pause is longer than the last. */
static bool pause_for(const Judge0Client *client, int64_t *pause_us, int64_t deadline_us,
                      GError **error) {
    int64_t until_us = g_get_monotonic_time() + *pause_us;
    *pause_us = MIN(*pause_us * 3 / 2, LONGEST_PAUSE_US);
    while (!*client->abandoned && g_get_monotonic_time() < until_us)
        g_usleep(FIRST_PAUSE_US);
    if (*client->abandoned)
        return fail(error, ERROR_UNAVAILABLE, "cancelled");
    return until_us < deadline_us ||
           fail(error, ERROR_UNAVAILABLE, "Judge0 did not finish the submission in time");
}

/* A busy server is waited for; a broken one gets a few tries. */
static json_t *insist(Judge0Client *client, const char *path, const json_t *body,
                      int64_t deadline_us, GError **error) {
    int64_t pause_us = LONGEST_PAUSE_US / 10;
    for (int faults = 0;;) {
        g_autoptr(GError) cause = NULL;
        json_t *reply = request(client, path, body, &cause);
        if (reply)
            return reply;
        bool busy = client->status == 429 ||
                    (client->status == 503 && strstr(client->reply->str, "queue is full"));
        bool refused = client->status / 100 == 4;
        if ((!busy && (refused || ++faults == MOST_FAULTS)) ||
            !pause_for(client, &pause_us, deadline_us, NULL)) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return NULL;
        }
    }
}

/* Returns the path at which to ask for them. */
static char *create(Judge0Client *client, json_t *submissions, int64_t deadline_us,
                    GError **error) {
    size_t count = json_array_size(submissions);
    json_auto_t *body = count > 1 ? json_pack("{sO}", "submissions", submissions)
                                  : json_incref(json_array_get(submissions, 0));
    json_auto_t *reply =
        insist(client, count > 1 ? "/submissions/batch?" ENCODED : "/submissions?" ENCODED, body,
               deadline_us, error);
    g_autoptr(GString) tokens = g_string_new(NULL);
    for (size_t i = 0; reply && i < count; i++) {
        const json_t *created = count > 1 ? json_array_get(reply, i) : reply;
        const char *token = json_text_at(created, "token");
        if (!token) {
            g_autofree char *said = json_dumps(created, JSON_COMPACT);
            fail(error, ERROR_UNAVAILABLE, "Judge0 refused a submission: %s", said ? said : "");
            return NULL;
        }
        g_string_append(tokens, i ? "," : "");
        g_string_append_uri_escaped(tokens, token, NULL, false);
    }
    const char *format = count > 1 ? "/submissions/batch?tokens=%s&" ENCODED FIELDS
                                   : "/submissions/%s?" ENCODED FIELDS;
    return reply ? g_strdup_printf(format, tokens->str) : NULL;
}

json_t *judge0_run(Judge0Client *client, json_t *submissions, int64_t patience_us, GError **error) {
    int64_t deadline_us = g_get_monotonic_time() + patience_us, pause_us = FIRST_PAUSE_US;
    size_t count = json_array_size(submissions);
    g_autofree char *path = create(client, submissions, deadline_us, error);
    while (path && pause_for(client, &pause_us, deadline_us, error)) {
        json_auto_t *reply = insist(client, path, NULL, deadline_us, error);
        if (!reply)
            return NULL;
        json_auto_t *all =
            count > 1 ? json_incref(json_at(reply, "submissions")) : json_pack("[O]", reply);
        int64_t least = G_MAXINT64;
        for (size_t i = 0; i < count; i++) {
            int64_t status = json_integer_at(json_array_get(all, i), "status.id");
            least = MIN(least, status);
        }
        if (least > JUDGE0_PROCESSING)
            return json_incref(all);
        if (least < JUDGE0_IN_QUEUE) {
            fail(error, ERROR_UNAVAILABLE, "Judge0 has lost a submission");
            return NULL;
        }
    }
    return NULL;
}
