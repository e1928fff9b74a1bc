#define CURRENT v[0]
void hidden(int *v) {
    #pragma omp parallel default(none) shared(v)
    CURRENT = 1;
    #pragma omp parallel
    v[0] = from_a_header;
    #pragma omp parallel default(none) shared(v)
    v[0] = 1;
}
