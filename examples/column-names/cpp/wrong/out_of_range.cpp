#include <string>

std::string column_name(int number) {
    const std::string letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    std::string name;
    for (; number > 0; number /= 26)
        name.insert(name.begin(), letters.at(number % 26 - 1));
    return name;
}
