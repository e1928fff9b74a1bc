#include <stddef.h>
#include <stdio.h>

static long total;

static void see(long value) { total = total * 31 % 1000003 + value; }

static void run(int n, int step) {
    int i;
    #pragma rw unroll(4)
    for (i = 0; i < n; i++)
        see(2 * i);
    see(i);

    #pragma rw unroll(3)
    for (size_t k = n; k > 0; k--) {
        long square = k * k; // a name of each round's own
        see(square);
    }

    if (n > 1)
        #pragma rw unroll(2)
        for (i = 1; i <= n; i += step) see(i);

    #pragma rw unroll(2)
    for (i = n; i >= -1; i -= 3) {
        #pragma rw unroll(2)
        for (int j = 0; j < i; j++) see(i - j);
    }
    see(i);
}

int main(void) {
    for (int n = 0; n < 12; n++) {
        run(n, 1 + n % 3);
        printf("%ld\n", total);
    }
}
