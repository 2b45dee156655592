#include <cassert>

int main() {
    assert(column_name(1) == "A");
    assert(column_name(28) == "AB");
    assert(column_name(26) == "Z");
    assert(column_name(702) == "ZZ");
    assert(column_name(16384) == "XFD");
}
