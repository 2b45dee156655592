#include <cstdio>

int main() {
    std::puts("cycle");
}
