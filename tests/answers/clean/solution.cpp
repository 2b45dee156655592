#include <map>
#include <sstream>
#include <string>

static std::string trim(const std::string &text) {
    auto first = text.find_first_not_of(" \r\n");
    if (first == std::string::npos)
        return "";
    return text.substr(first, text.find_last_not_of(" \r\n") - first + 1);
}

std::string solve(const std::string &input) {
    std::map<std::string, std::string> fields;
    std::istringstream line(input);
    for (std::string field; std::getline(line, field, ';');) {
        auto equals = field.find('=');
        if (equals != std::string::npos)
            fields[trim(field.substr(0, equals))] = trim(field.substr(equals + 1));
    }
    return fields["policy"] == "STRICT" && fields["tag"] == "production" ? "PASSED" : "REJECTED";
}
