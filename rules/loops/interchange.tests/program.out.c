#include <stdio.h>

enum { SIZE = 14 };
static unsigned a[SIZE][SIZE], b[SIZE][SIZE], c[SIZE][SIZE];

static void run(int n, int m) {
    int i, j;
    unsigned t;
    for (i = 0; i < n; i++) {
        for (j = 0; j < m; j++) {
            t = i * j; // set in each round
            a[i][j] += t + b[j][i];
        }
        }
    for (int x = 1; x <= m; x++) {
        for (int y = 1; y < n; y++) {
            b[y][x] = b[y - 1][x] + b[y][x - 1] + a[y][x];
        }
    }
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
