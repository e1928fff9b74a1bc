int races(int n, int *v) {
    int sum = 0, t, j, found = 0, first;
    #pragma omp parallel for
    for (int i = 0; i < n; i++) {
        t = v[i];
        for (j = 0; j < t; j++) sum += j;
    }
    #pragma omp parallel private(t)
    {
        int part = 0;
        #pragma omp for reduction(+: sum)
        for (j = 0; j < n; j++) {
            t = v[j];
            part += t;
            sum += t;
            if (t < 0) found = 1;
            if (j == 0) first = t;
            #pragma omp atomic
            found += t;
            #pragma omp critical
            { found *= 2; }
        }
    }
    return sum + found + first;
}
