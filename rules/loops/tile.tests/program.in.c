#include <stdio.h>

enum { SIZE = 14 };
static unsigned a[SIZE][SIZE], b[SIZE][SIZE], c[SIZE][SIZE];

static void run(int n, int m) {
    int i, j;
    #pragma rw tile(4, 3)
    for (i = 0; i < n; i++)
        for (j = 1; j <= m; j += 2)
            a[i][j] += b[j][i] + i * j; // transposed
    #pragma rw tile(2, 2, 5)
    for (int y = 0; y < n; y++)
        for (int x = 0; x < 13; x++)
            for (int k = 0; k < m; k++)
                c[y][x] = 3 * c[y][x] + a[y][k] * a[k][x];
    #pragma rw tile(4)
    for (i = 1; i < n; i++) {
        for (j = 0; j < m; j++) b[i][j] = b[i - 1][j] + c[i][j];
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
