/* Uses each construct and clause that `std:openmp/lower` takes. What it prints does not depend on the threads' order. */
#include <omp.h>
#include <stdio.h>

typedef int triple[3];
struct point { int x, y; };
int global = 5;

static int fibonacci(int n) {
    int a, b;
    if (n < 2)
        return n;
#pragma omp task shared(a)
    a = fibonacci(n - 1);
#pragma omp task shared(b)
    b = fibonacci(n - 2);
#pragma omp taskwait
    return a + b;
}

static void reductions(void) {
    int sum = 100, least = 50, all = 1, any = 0;
    unsigned char bits = 255, greatest = 0;
    double product = 3, highest = -9;
#pragma omp parallel for reduction(+: sum) reduction(min: least) reduction(max: greatest, highest) \
    reduction(*: product) reduction(&: bits) reduction(&&: all) reduction(||: any) schedule(dynamic, 2)
    for (int i = 1; i <= 5; i++) {
        sum += i, product *= i, bits &= ~(1 << i), all = all && i, any = any || i == 4;
        if (i + 6 < least) least = i + 6;
        if (i + 200 > greatest) greatest = i + 200;
        if (-i > highest) highest = -i;
    }
    printf("%d %d %d %g %g %d %d %d\n", sum, least, greatest, highest, product, bits, all, any);
}

static void loops(int n, char grid[][n]) {
    int i = -1, rounds = 0;
    char *p;
#pragma omp parallel num_threads(3) shared(grid)
    {
#pragma omp for schedule(static, 2) nowait
        for (i = 0; n > i; i = i + 1)
            grid[0][i] = '0' + omp_get_thread_num();
#pragma omp for schedule(static)
        for (p = grid[1] + n - 1; p >= grid[1]; p--)
            *p = '0' + omp_get_thread_num();
#pragma omp for reduction(+: rounds)
        for (unsigned long long wide = -1; wide > 1ULL << 63; wide -= 1ULL << 61)
            rounds++;
#pragma omp for reduction(-: rounds)
        for (unsigned none = 3; none < 3; ++none)
            rounds -= 100;
    }
    printf("%.*s %.*s %d %d\n", n, grid[0], n, grid[1], i, rounds);
}

static void copies(int n) {
    const struct point point = { 1, 2 };
    triple fixed = { 1, 2, 3 };
    int sized[] = { 4, 5 }, varying[n], seen = 0;
    varying[0] = n++;
#pragma omp parallel firstprivate(point, fixed, global)
    {
        global += fixed[2]++ + point.y;
#pragma omp single
        for (int k = 0; k < 3; k++) {
#pragma omp task firstprivate(varying, sized)
#pragma omp atomic
            seen += global + k + varying[0] + sizeof varying / sizeof(int) + sizeof sized / sizeof(int);
            varying[0] += 100;
        }
    }
    printf("%s %d %d %d\n", __func__, seen, fixed[2], global);
}

int main(void) {
    char grid[2][9];
    int named = 0, unnamed = 0, late = 0, result;
#pragma omp parallel private(global)
    {
        for (global = 0; global < 1000; global++) {
#pragma omp critical(outer)
            {
                named++;
#pragma omp critical
                unnamed += 2;
            }
        }
#pragma omp barrier
#pragma omp atomic
        late += named;
#pragma omp single nowait
        result = fibonacci(15);
    }
    printf("%d %d %d %d\n", named, unnamed, late, result);
    reductions();
    loops(9, grid);
    copies(4);
}
