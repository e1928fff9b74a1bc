int get_length(void);

void stay(int n, int *a, int **rows) {
  int i, j, s = 0;
  #pragma acc parallel loop copy(rows[0:4][0:8])
  for (i = 0; i < 4; i++) rows[i][0] = i;

  #pragma acc parallel loop collapse(2) copy(a[0:n])
  for (i = 0; i < n; i++) { a[i] = 0; for (j = 0; j < n; j++) a[i] += j; }

  #pragma acc parallel loop vector_length(get_length()) copy(a[0:n])
  for (i = 0; i < n; i++) a[i] = 0;

  #pragma acc parallel copy(a[0:n])
  {
    #pragma acc atomic
    a[0]++;
    #pragma acc loop gang
    for (i = 1; i < n; i++) a[i] = i;
    #pragma acc loop auto
    for (i = 1; i < n; i++) a[i]++;
  }

  #pragma acc parallel copy(a[0:n])
  {
    #pragma acc loop gang reduction(+: s)
    for (i = 0; i < n; i++) s += a[i];
    #pragma acc loop gang reduction(*: s)
    for (i = 0; i < n; i++) s *= a[i];
  }

  #pragma acc serial loop private(j) copy(a[0:n])
  for (i = 0; i < n; i++) { j = a[i]; if (j) break; }

  #pragma acc kernels copy(a[0:n])
  a++;

  #pragma acc data copy(a[0:n])
  {
    #pragma acc exit data delete(a[0:n])
  }
}
