#include <stdio.h>

int main(void) {
    static long ways[5001] = {1};
    int count, postage, value;
    if (scanf("%d %d", &count, &postage) != 2)
        return 1;
    while (count-- > 0 && scanf("%d", &value) == 1)
        for (int total = value; total <= postage; total++)
            ways[total] = (ways[total] + ways[total - value]) % 1000000007;
    printf("%ld\n", ways[postage]);
}
