#include <stdio.h>

#define N 100
static int table[N], mine;
#pragma omp threadprivate(mine)

static void orphan(int k, int *out) {
    static int base = 7;
    #pragma omp task default(none) shared(base) firstprivate(out, k)
    out[k] = k + base;
}

int main(void) {
    int i, j, sum = 0, chunk = 4, results[N], t;
    const int factor = 3;
    #pragma omp parallel for collapse(2) reduction(+: sum) schedule(dynamic, chunk) private(t) default(none) \
        shared(chunk, factor)
    for (i = 0; i < N; i++)
        for (j = 0; j < N; j++) {
            t = mine = i * factor;
            sum += t + j;
        }
    #pragma omp parallel private(t) default(none) shared(table, chunk, results)
    #pragma omp single
    for (int k = 0; k < N; k++) {
        t = k * k;
        #pragma omp task default(none) shared(table, chunk) firstprivate(k, t)
        table[k] = t + chunk;
        orphan(k, results);
    }
    #pragma omp parallel default(none) shared(stdout, sum, table, results)
    #pragma omp master
    fprintf(stdout, "%d %d %d\n", sum, table[N - 1], results[N - 1]);
}
