#include <string>

std::string column_name(int number) {
    std::string name;
    for (; number > 0; number = (number - 1) / 26)
        name.insert(name.begin(), static_cast<char>('A' + (number - 1) % 26));
    return name;
}
