#include <string>

std::string column_name(int number) {
    return std::to_string(number);
}
