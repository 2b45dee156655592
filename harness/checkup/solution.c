#include <stdio.h>
#include <stdlib.h>

int main(void) {
    char line[32];
    return !fgets(line, sizeof line, stdin) || printf("%ld\n", 2 * strtol(line, NULL, 10)) < 0;
}
