struct vector { int length; double *values; };

void fill(int n, double *a, double *b, struct vector v) {
  #pragma omp target data map(alloc: a[:0])
  {
    #pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++) a[i] = 1;
  }
  #pragma omp target teams distribute parallel for map(tofrom: a[0:n]) map(to: v)
  for (int i = 0; i < n; i++) a[i] = b[i] + v.values[i];
  #pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) a[i] = b[i];
}
