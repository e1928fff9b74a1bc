void unsafe(int n, int *restrict a, int *restrict b, int *p, int *q) {
    int sum = 0;
    #pragma rw fuse
    for (int i = 0; i < n; i++) a[i] = i;
    for (int i = 0; i < n; i++) b[i] = a[i + 1];
    #pragma rw fuse
    for (int i = 0; i < n; i++) sum += a[i];
    for (int i = 0; i < n; i++) b[i] = sum;
    #pragma rw fuse
    for (int i = 0; i < n; i++) a[i] = 0;
    for (int i = 1; i < n; i++) b[i] = 0;
    #pragma rw fuse
    for (int i = 0; i < n; i++) p[i] = 0;
    for (int i = 0; i < n; i++) q[i] = 1;
    #pragma rw fuse
    for (int i = 0; i < n; i++) { if (a[i]) continue; a[i] = 1; }
    for (int i = 0; i < n; i++) b[i] = 0;
    #pragma rw fuse
    for (int i = 0; i < n; i++) a[i] = 0;
}
