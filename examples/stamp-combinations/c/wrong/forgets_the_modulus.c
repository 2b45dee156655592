#include <stdio.h>

int main(void) {
    static long ways[5001] = {1};
    int count, postage, value;
    if (scanf("%d %d", &count, &postage) != 2)
        return 1;
    while (count-- > 0 && scanf("%d", &value) == 1)
        for (int total = value; total <= postage; total++)
            ways[total] += ways[total - value];
    printf("%ld\n", ways[postage]);
}
