#include <stddef.h>
#include <stdio.h>

static long total;

static void see(long value) { total = total * 31 % 1000003 + value; }

static void run(int n, int step) {
    int i;
    for (i = 0; i < n && n - i > 3; i += 4) {
        see(2 * i);
        see(2 * (i + 1));
        see(2 * (i + 2));
        see(2 * (i + 3));
    }
    for (; i < n; i++) see(2 * i);
    see(i);

    {
        size_t k = n;
        for (; k > 0 && k > 2; k -= 3) {
            {
                long square = k * k; // a name of each round's own
                see(square);
            }
            {
                long square = (k - 1) * (k - 1); // a name of each round's own
                see(square);
            }
            {
                long square = (k - 2) * (k - 2); // a name of each round's own
                see(square);
            }
        }
        for (; k > 0; k--) {
            long square = k * k; // a name of each round's own
            see(square);
        }
    }

    if (n > 1) {
        for (i = 1; i <= n && step <= 1073741823 && n - i >= step; i += 2 * step) {
            see(i);
            see(i + step);
        }
        for (; i <= n; i += step) see(i);
    }

    for (i = n; i >= -1 && (unsigned long long)i + 1 >= 3; i -= 6) {
        {
            int j = 0;
            for (; j < i && i - j > 1; j += 2) {
                see(i - j);
                see(i - (j + 1));
            }
            for (; j < i; j++) see(i - j);
        }
        {
            int j = 0;
            for (; j < i - 3 && i - 3 - j > 1; j += 2) {
                see(i - 3 - j);
                see(i - 3 - (j + 1));
            }
            for (; j < i - 3; j++) see(i - 3 - j);
        }
    }
    for (; i >= -1; i -= 3) {
        {
            int j = 0;
            for (; j < i && i - j > 1; j += 2) {
                see(i - j);
                see(i - (j + 1));
            }
            for (; j < i; j++) see(i - j);
        }
    }
    see(i);
}

int main(void) {
    for (int n = 0; n < 12; n++) {
        run(n, 1 + n % 3);
        printf("%ld\n", total);
    }
}
