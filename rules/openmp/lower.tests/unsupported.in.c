#define LIMIT (n - 1)
#define WAIT _Pragma("omp barrier")
int f(int), table[9];
#pragma omp threadprivate(table)

void directives(int n) {
    int i;
#pragma omp master
    f(0);
#pragma omp parallel if(n)
    f(1);
#pragma omp for schedule(guided)
    for (i = 0; i < n; i++) f(i);
#pragma omp parallel reduction(+: table[0:n])
    f(2);
#pragma omp parallel reduction(+: table)
    f(3);
#pragma omp parallel private(i) shared(i)
    f(4);
#pragma omp atomic
    i = n;
#pragma omp for
    for (i = 1; i < n; i *= 2) f(i);
#pragma omp for
    for (i = 0; i < n; i++) if (f(i)) break;
    goto inside;
#pragma omp critical
    { inside: f(5); }
#pragma omp parallel
    f(6); /* This one is fine, but the file stays as it is. */
}

void regions(int n) {
    typedef int number;
    struct pair { int a, b; } pair;
    register int fast = 0;
#pragma omp parallel
    f(sizeof(number));
#pragma omp parallel
    f(pair.a);
#pragma omp task
    f(fast);
#pragma omp parallel
    f(LIMIT);
}

void macros(void) {
#pragma omp parallel
    f(8);
#undef LIMIT
}
