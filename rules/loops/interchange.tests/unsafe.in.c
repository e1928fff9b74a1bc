double unsafe(int n, double a[n][n], double b[n][n]) {
    double sum = 0;
    int last, k;
    #pragma rw interchange
    for (int i = 1; i < n; i++)
        for (int j = 0; j < n - 1; j++) a[i][j] = a[i - 1][j + 1];
    #pragma rw interchange
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++) a[i][j] = 0;
    #pragma rw interchange
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) sum += a[i][j];
    #pragma rw interchange
    for (last = 0; last < n; last++)
        for (k = 0; k < n; k++) a[last][k] = 0;
    #pragma rw interchange
    for (int i = 0; i < n; i++) {
        a[i][i] = 1;
        for (int j = 0; j < n; j++) a[i][j]++;
    }
    #pragma rw interchange
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) a[i][j] = b[j][i];
    #pragma rw interchange independent
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) a[i][j] = b[j][i];
    return sum + last;
}
