#include <stdio.h>

enum { SIZE = 14 };
static unsigned a[SIZE][SIZE], b[SIZE][SIZE], c[SIZE][SIZE];

static void run(int n, int m) {
    int i, j;
    for (int i_tile = 0; i_tile < n; i_tile = n - i_tile > 4 ? i_tile + 4 : n) {
        for (int j_tile = 1; j_tile <= m; j_tile = m - j_tile >= 6 ? j_tile + 6 : m + 1) {
            for (i = i_tile; i < (n - i_tile > 4 ? i_tile + 4 : n); i++) {
                for (j = j_tile; j < (m - j_tile >= 6 ? j_tile + 6 : m + 1); j += 2) {
                    a[i][j] += b[j][i] + i * j; // transposed
                }
            }
        }
    }
    for (int y_tile = 0; y_tile < n; y_tile = n - y_tile > 2 ? y_tile + 2 : n) {
        for (int x_tile = 0; x_tile < 13; x_tile = 13 - x_tile > 2 ? x_tile + 2 : 13) {
            for (int k_tile = 0; k_tile < m; k_tile = m - k_tile > 5 ? k_tile + 5 : m) {
                for (int y = y_tile; y < (n - y_tile > 2 ? y_tile + 2 : n); y++) {
                    for (int x = x_tile; x < (13 - x_tile > 2 ? x_tile + 2 : 13); x++) {
                        for (int k = k_tile; k < (m - k_tile > 5 ? k_tile + 5 : m); k++) {
                            c[y][x] = 3 * c[y][x] + a[y][k] * a[k][x];
                        }
                    }
                }
            }
        }
    }
    for (int i_tile_1 = 1; i_tile_1 < n; i_tile_1 = n - i_tile_1 > 4 ? i_tile_1 + 4 : n) {
        for (i = i_tile_1; i < (n - i_tile_1 > 4 ? i_tile_1 + 4 : n); i++) {
            for (j = 0; j < m; j++) b[i][j] = b[i - 1][j] + c[i][j];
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
