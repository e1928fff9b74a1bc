double norm(int n, const double *v, int *zeros) {
    double sum = 0, last = 0;
    int count = 0;
    for (int i = 0; i < n; i++) sum += v[i] * v[i];
    #pragma omp parallel for reduction(+: count)
    for (int i = 0; i < n; i++) count += v[i] == 0;
    for (int i = 0; i < n; i++) last = last / 2 + v[i];
    *zeros = count;
    return sum + last;
}
