struct vector { int length; double *values; };

void fill(int n, double *a, double *b, struct vector v) {
  #pragma acc data present(a)
  {
    #pragma acc parallel loop
    for (int i = 0; i < n; i++) a[i] = 1;
  }
  #pragma acc parallel loop copy(a[0:n]) copyin(v)
  for (int i = 0; i < n; i++) a[i] = b[i] + v.values[i];
  #pragma acc parallel loop default(present)
  for (int i = 0; i < n; i++) a[i] = b[i];
}
