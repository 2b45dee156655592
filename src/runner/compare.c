#include "runner/compare.h"

#include <math.h>
#include <string.h>

enum {
    MOST_QUOTED_BYTES = 80,
    QUOTED_LEAD = 30,
    MOST_NUMBER_LENGTH = 1024
};

static Span skip(Span text, size_t count) {
    return (Span){text.data + count, text.size - count};
}

/* GLib does not count the vertical tab as space. */
static bool is_space(char letter) {
    return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

static Span trim_end(Span text) {
    while (text.size && is_space(text.data[text.size - 1]))
        text.size--;
    return text;
}

static size_t common_prefix(Span a, Span b, bool ignore_case) {
    size_t count = 0, most = MIN(a.size, b.size);
    if (a.size == b.size && memcmp(a.data, b.data, most) == 0)
        return most;
    while (count < most &&
           (ignore_case ? g_ascii_tolower(a.data[count]) == g_ascii_tolower(b.data[count])
                        : a.data[count] == b.data[count]))
        count++;
    return count;
}

static bool same_text(const Checker *checker, Span a, Span b) {
    return a.size == b.size && common_prefix(a, b, checker->ignore_case) == a.size;
}

/* A line ends with LF, CRLF or CR. Returns false when there is none left. */
static bool next_line(G_GNUC_UNUSED const Checker *checker, Span *rest, Span *line) {
    size_t length = 0;
    while (length < rest->size && rest->data[length] != '\n' && rest->data[length] != '\r')
        length++;
    *line = trim_end((Span){rest->data, length});
    bool found = rest->size > 0;
    bool crlf = length + 1 < rest->size && memcmp(rest->data + length, "\r\n", 2) == 0;
    *rest = skip(*rest, MIN(rest->size, length + 1 + crlf));
    return found;
}

/* With exact_space, each stretch of space is a token too. */
static bool next_token(const Checker *checker, Span *rest, Span *token) {
    while (!checker->exact_space && rest->size && is_space(*rest->data))
        *rest = skip(*rest, 1);
    size_t length = 0;
    while (length < rest->size && is_space(rest->data[length]) == is_space(*rest->data))
        length++;
    *token = (Span){rest->data, length};
    *rest = skip(*rest, length);
    return length > 0;
}

/* Decimal notation only: "nan", "inf" and hexadecimal are compared as text. */
static bool parse_number(Span token, double *number) {
    char text[MOST_NUMBER_LENGTH + 1], *end;
    if (token.size > MOST_NUMBER_LENGTH)
        return false;
    memcpy(text, token.data, token.size);
    text[token.size] = '\0';
    *number = g_ascii_strtod(text, &end);
    return strspn(text, "0123456789+-.eE") == token.size && !*end && isfinite(*number);
}

static bool same_number(const Checker *checker, Span expected, Span actual) {
    double wanted, got;
    if (same_text(checker, expected, actual))
        return true;
    if (!parse_number(expected, &wanted) || !parse_number(actual, &got))
        return false;
    /* A difference of exactly the tolerance, in decimal, can come out a little larger in binary. */
    double tolerance =
        fmax(checker->absolute_tolerance, checker->relative_tolerance * fabs(wanted));
    double rounding = tolerance > 0 ? fmin(fabs(wanted) * 0x1p-51, tolerance / 1024) : 0;
    return fabs(wanted - got) <= tolerance + rounding;
}

static const struct {
    const char *unit;
    bool (*next)(const Checker *, Span *rest, Span *piece);
    bool (*same)(const Checker *, Span expected, Span actual);
} methods[] = {
    [CHECKER_LINES] = {"line", next_line, same_text},
    [CHECKER_TOKENS] = {"token", next_token, same_text},
    [CHECKER_FLOAT] = {"token", next_token, same_number},
};

static char *quote(Span piece, bool exists, size_t difference) {
    if (!exists)
        return g_strdup("the end of the output");
    size_t from = difference > MOST_QUOTED_BYTES - QUOTED_LEAD ? difference - QUOTED_LEAD : 0;
    size_t length = MIN(piece.size - from, MOST_QUOTED_BYTES);
    g_autofree char *text = g_utf8_make_valid(piece.data + from, (gssize)length);
    return g_strdup_printf("\"%s%s%s\"", from ? "..." : "", text,
                           from + length < piece.size ? "..." : "");
}

char *compare_output(const Checker *checker, Span expected, Span actual) {
    if (checker->kind == CHECKER_LINES) {
        expected = trim_end(expected);
        actual = trim_end(actual);
    }
    if (same_text(checker, expected, actual))
        return NULL;
    for (size_t number = 1;; number++) {
        Span wanted, got;
        bool is_wanted = methods[checker->kind].next(checker, &expected, &wanted);
        bool is_got = methods[checker->kind].next(checker, &actual, &got);
        if (!is_wanted && !is_got)
            return NULL;
        if (is_wanted && is_got && methods[checker->kind].same(checker, wanted, got))
            continue;
        size_t difference = common_prefix(wanted, got, checker->ignore_case);
        g_autofree char *left = quote(wanted, is_wanted, difference);
        g_autofree char *right = quote(got, is_got, difference);
        return g_strdup_printf("%s %zu: expected %s, got %s", methods[checker->kind].unit, number,
                               left, right);
    }
}
