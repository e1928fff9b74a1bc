#pragma acc routine seq
static double square(double x) { return x * x; }

void run(int n, double *a, double *b) {
  #pragma acc parallel loop no_create(a[0:n])
  for (int i = 0; i < n; i++) a[i] = square(i);

  // This region depends on neither.
  #pragma omp target teams distribute parallel for map(tofrom: b[0:n])
  for (int i = 0; i < n; i++) b[i] = i;
}
