#include <assert.h>

int main(void) {
    assert(parse_duration("1h30m") == 5400);
    assert(parse_duration("2h010m5s") == 7805);
    assert(parse_duration("") == -1);
    assert(parse_duration("10") == -1);
    assert(parse_duration("5s1m") == -1);
    assert(parse_duration("123456s") == -1);
}
