#include <stdio.h>

enum { SIZE = 14 };
static unsigned a[SIZE][SIZE], b[SIZE][SIZE], c[SIZE][SIZE];

static void run(int n, int m) {
    int i, j;
    #pragma rw fuse
    for (int k = 1; k < n; k++) {
        unsigned t = k * m;
        a[k][0] += t; // first
    }
    for (int l = 1; l < n; l++) {
        unsigned t = a[l - 1][0];
        b[l][0] += t + a[l][0]; // second
    }
    #pragma rw fuse
    for (i = 0; i < n; i++)
        for (j = 0; j < m; j++) a[i][j] += i + j;
    for (i = 0; i < n; i++)
        for (j = 0; j < m; j++) c[i][j] += a[i][m - 1 - j];
}

int main(void) {
    for (int n = 0; n < SIZE; n++) {
        unsigned sum = 0;
        run(n, SIZE - 1 - n / 2);
        for (int i = 0; i < SIZE * SIZE; i++)
            sum = 31 * sum + a[i / SIZE][i % SIZE] + b[i / SIZE][i % SIZE] + c[i / SIZE][i % SIZE];
        printf("%u\n", sum);
    }
}
