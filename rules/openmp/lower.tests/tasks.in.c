#include <stdio.h>

int depth;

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

void walk(int n) {
    int path[n];
#pragma omp parallel private(depth)
    {
        depth = fibonacci(n);
        /* The task copies the private depth, and the array. */
#pragma omp task firstprivate(path)
        printf("%s %d %zu\n", __func__, depth, sizeof path);
    }
}
