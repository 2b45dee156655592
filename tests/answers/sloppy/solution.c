#include <stdbool.h>
#include <string.h>

const char *solve(const char *input) {
    bool a = strstr(input, "policy=STRICT");
    bool b = strstr(input, "tag=production");
    if (a == true) {
        if (b == true) {
            return "PASSED";
        }
    }
    return "REJECTED";
}
