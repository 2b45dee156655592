#include "app/service/mail.h"

#include <curl/curl.h>
#include <string.h>

#include "base/pattern.h"
#include "base/settings.h"
#include "store/db.h"

enum {
    TIMEOUT_SECONDS = 30,
    WORD_CHARACTERS = 11, /* of four bytes at most, so that an encoded word fits a line */
};

typedef struct curl_slist Lines;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lines, curl_slist_free_all)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(curl_mime, curl_mime_free)
typedef void Transfer;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Transfer, curl_easy_cleanup)

bool mail_is_configured(void) {
    return setting_text("smtp-url") != NULL;
}

bool mail_address_is_plain(const char *text) {
#define PART "[^\\x00-\\x20\\x7f@<>()\\[\\],;:\"\\\\]+"
    return pattern_matches((Span){text, strlen(text)}, "\\A" PART "@" PART "\\z");
}

bool mail_send(const char *user_id, const char *subject, const char *text, GError **error) {
    json_auto_t *payload = json_pack("{ss ss}", "subject", subject, "text", text);
    if (mail_is_configured())
        queue_add(&(QueuedTask){&mail_task, {user_id, PRIORITY_INTERACTIVE, user_id}, payload},
                  error);
    return mail_is_configured();
}

/* As RFC 2047's encoded words, whatever the text holds. */
static char *subject_header(const char *subject) {
    GString *header = g_string_new("Subject:");
    for (const char *start = subject, *end; *start; start = end) {
        end = g_utf8_offset_to_pointer(start, MIN(g_utf8_strlen(start, -1), WORD_CHARACTERS));
        g_autofree char *word = g_base64_encode((const guchar *)start, (size_t)(end - start));
        g_string_append_printf(header, "%s =?UTF-8?B?%s?=", start == subject ? "" : "\r\n", word);
    }
    return g_string_free(header, false);
}

static Lines *headers_of(const QueuedTask *task, const char *to) {
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    const char *from = setting_text("mail-from");
    char *lines[] = {
        g_date_time_format(now, "Date: %a, %d %b %Y %T +0000"),
        g_strconcat("From: ", from, NULL),
        g_strconcat("To: ", to, NULL),
        g_strconcat("Message-ID: <", task->id, strchr(from, '@'), ">", NULL),
        subject_header(json_text_or_empty(task->payload, "subject")),
    };
    Lines *headers = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        headers = curl_slist_append(headers, lines[i]);
        g_free(lines[i]);
    }
    return headers;
}

static void deliver(const QueuedTask *task, GError **error) {
    json_auto_t *user =
        db_row(error, "SELECT email FROM users WHERE id = $1", task->ticket.subject);
    const char *to = json_text_at(user, "email"), *url = setting_text("smtp-url");
    if (!to || !url)
        return;
    g_autoptr(Transfer) transfer = curl_easy_init();
    g_autoptr(Lines) recipients = curl_slist_append(NULL, to), headers = headers_of(task, to);
    g_autoptr(curl_mime) body = curl_mime_init(transfer);
    curl_mimepart *part = curl_mime_addpart(body);
    curl_mime_data(part, json_text_or_empty(task->payload, "text"), CURL_ZERO_TERMINATED);
    curl_mime_type(part, "text/plain; charset=utf-8");
    curl_mime_encoder(part, "base64");
    curl_easy_setopt(transfer, CURLOPT_URL, url);
    curl_easy_setopt(transfer, CURLOPT_PROTOCOLS_STR, "smtp,smtps");
    /* A password never travels in the clear. */
    curl_easy_setopt(transfer, CURLOPT_USE_SSL,
                     (long)(strchr(url, '@') ? CURLUSESSL_ALL : CURLUSESSL_TRY));
    curl_easy_setopt(transfer, CURLOPT_MAIL_FROM, setting_text("mail-from"));
    curl_easy_setopt(transfer, CURLOPT_MAIL_RCPT, recipients);
    curl_easy_setopt(transfer, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(transfer, CURLOPT_MIMEPOST, body);
    curl_easy_setopt(transfer, CURLOPT_TIMEOUT, (long)TIMEOUT_SECONDS);
    curl_easy_setopt(transfer, CURLOPT_NOSIGNAL, 1L);
    CURLcode code = curl_easy_perform(transfer);
    if (code != CURLE_OK)
        fail(error, ERROR_UNAVAILABLE, "cannot send mail: %s", curl_easy_strerror(code));
}

const TaskKind mail_task = {"mail", LANE_NETWORK, deliver};
