#include <stdio.h>

int scratch;

int accepted(int n) {
    int i, sum = 0, total = 0;
#pragma rw outline
#pragma omp parallel for reduction(+: sum)
    for (i = 0; i < n; i++) sum += i;
#pragma omp parallel for private(scratch)
    for (i = 0; i < n; i++) {
#pragma rw outline
        scratch = i;
#pragma rw outline
#pragma omp atomic
        total += scratch;
    }
    return sum + total;
}

int rejected(int n) {
    int sum = 0;
#pragma omp parallel
    {
#pragma rw outline
#pragma omp for reduction(+: sum)
        for (int i = 0; i < n; i++) sum += i;
    }
#pragma omp parallel for collapse(2) reduction(+: sum)
    for (int i = 0; i < n; i++)
#pragma rw outline
        for (int j = 0; j < n; j++) sum++;
#pragma rw outline
#pragma omp task
    sum = 0;
    return sum;
}

int main(void) { printf("%d %d\n", accepted(100), rejected(10)); }
