#include <iostream>

int main() {
    int given = 0;
    std::cin >> given;
    std::cout << 2 * given << '\n';
}
