#define CURRENT v[i]
int limit;
void work(int);

void unsafe(int n, int *v) {
    int i;
    #pragma rw unroll(2)
    for (i = 0; i < n; i++) if (v[i]) break;
    #pragma rw unroll(2)
    for (int k = 0; k < n; k++) { if (v[k]) continue; work(k); }
    #pragma rw unroll(2)
    for (int k = 0; k < n; k++) n -= v[k];
    #pragma rw unroll(2)
    for (int k = 0; k < n; k++) k += v[k];
    #pragma rw unroll(2)
    for (int k = 0; k < limit; k++) work(k);
    #pragma rw unroll(2)
    for (int k = 0; k < v[0]; k++) v[k] = 0;
    #pragma rw unroll(2)
    for (i = 0; i < n; i++) CURRENT = 0;
    #pragma rw unroll(2)
    for (int k = 0; k < n; k++) { static int calls; v[k] = calls++; }
    #pragma rw unroll(2)
    for (unsigned char c = 0; c < n; c++) v[c] = 0;
    #pragma rw unroll(2)
    for (int k = 0; k < n; k++) {
        #pragma omp task firstprivate(k)
        work(k);
    }
    int j, *current = &j;
    #pragma rw unroll(2)
    for (j = 0; j < n; j++) v[j] = *current;
    #pragma rw unroll(0)
    for (int k = 0; k < n; k++) v[k] = 0;
    #pragma omp parallel
    #pragma rw unroll(2)
    for (int k = 0; k < n; k++) work(k);
    #pragma rw unroll(2)
    while (n--) work(n);
}
