double dot(int n, const double *x, const double *y) {
    double sum = 0;
    int i;
    // Each thread adds up its own part.
#pragma omp parallel for reduction(+: sum) num_threads(4)
    for (i = 0; i < n; i++)
        sum += x[i] * y[i]; // One term.
    return sum;
}

void blank(char *text, int length, char filler) {
#pragma omp for schedule(dynamic, 16) firstprivate(filler) nowait
    for (char *p = text + length - 1; p >= text; p -= 2) {
        if (*p == '\n')
            continue;
        *p = filler;
    }
}
