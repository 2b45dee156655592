#include <cstring>
#include <string>

std::string solve(const std::string &input) {
    bool a = strstr(input.c_str(), "policy=STRICT");
    bool b = strstr(input.c_str(), "tag=production");
    if (a == true) {
        if (b == true) {
            return "PASSED";
        }
    }
    return "REJECTED";
}
