#include <ctype.h>
#include <string.h>

static int spells(const char *start, const char *end, const char *word) {
    while (start < end && isspace((unsigned char)*start))
        start++;
    while (start < end && isspace((unsigned char)end[-1]))
        end--;
    return (size_t)(end - start) == strlen(word) && strncmp(start, word, strlen(word)) == 0;
}

static int has_value(const char *line, const char *key, const char *value) {
    int matches = 0;
    while (*line) {
        const char *end = line + strcspn(line, ";");
        const char *equals = memchr(line, '=', (size_t)(end - line));
        if (equals != NULL && spells(line, equals, key))
            matches = spells(equals + 1, end, value);
        line = *end ? end + 1 : end;
    }
    return matches;
}

const char *solve(const char *input) {
    int passes = has_value(input, "policy", "STRICT") && has_value(input, "tag", "production");
    return passes ? "PASSED" : "REJECTED";
}
