#define CLAUSES num_threads(2)

void directives(int n, int *v, int x) {
    #pragma omp paralel
    v[0] = 1;
    #pragma omp parallel CLAUSES
    v[0] = 1;
    #pragma omp parallel for
    v[0] = 1;
    #pragma omp parallel schedule(static)
    v[0] = 1;
    #pragma omp parallel for nowait
    for (int i = 0; i < n; i++) v[i] = 0;
    #pragma omp parallel num_threads(2) num_threads(3)
    v[0] = 1;
    #pragma omp parallel private(x) shared(x)
    v[0] = 1;
    #pragma omp target teams distribute parallel for simd nowait map(v[:n]) safelen(4) firstprivate(x) lastprivate(x)
    for (int i = 0; i < n; i++) v[i] = x;
}
