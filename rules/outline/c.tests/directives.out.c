#include <stdio.h>

int scratch;

static void accepted_part(int *sum_ref, int *i_ref, int n) {
    int sum = *sum_ref;
    int i = *i_ref;
#pragma omp parallel for reduction(+: sum)
    for (i = 0; i < n; i++) sum += i;
    *sum_ref = sum;
    *i_ref = i;
}

static void accepted_part_1(int *scratch_ref, int i) {
    *scratch_ref = i;
}

static void accepted_part_2(int *total_ref, int *scratch_ref) {
#pragma omp atomic
    *total_ref += *scratch_ref;
}

int accepted(int n) {
    int i, sum = 0, total = 0;
    accepted_part(&sum, &i, n);
#pragma omp parallel for private(scratch)
    for (i = 0; i < n; i++) {
        accepted_part_1(&scratch, i);
        accepted_part_2(&total, &scratch);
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
