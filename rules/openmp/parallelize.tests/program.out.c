#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define N 300
static double grid[N][N];

static void scale(int n, int m, double *restrict to, const double *from) {
    #pragma omp parallel for
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            to[i * m + j] = sqrt(from[j]) + i;
}

int main(void) {
    double *row = malloc(N * sizeof *row), *all = malloc(N * N * sizeof *all);
    double t, largest = 0;
    long count = 0, sum = 0;
    int i, j;

    #pragma omp parallel for
    for (i = 0; i < N; i++) row[i] = i * i;
    scale(N, N, all, row);
    #pragma omp parallel for private(j, t)
    for (i = 0; i < N; i++) {
        for (j = 0; j < N; j++) {
            t = all[i * N + j];
            if (t < 3) continue;
            grid[i][j] = t * t;
        }
    }
    for (i = 1; i < N; i++)
        #pragma omp parallel for
        for (j = 0; j < N; j++) grid[i][j] += grid[i - 1][j];
    #pragma omp parallel for reduction(max: largest) reduction(+: count) reduction(+: sum)
    for (i = N - 1; i >= 0; i -= 2) {
        if (grid[i][i] > largest) largest = grid[i][i];
        if (grid[i][7] > 1000) count++;
        sum = sum + (long)grid[i][3] - i;
    }
    printf("%g %ld %ld\n", largest, count, sum);
}
