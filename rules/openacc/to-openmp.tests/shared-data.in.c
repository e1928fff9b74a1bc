static void clear(int n, double *a) {
  #pragma acc parallel loop present(a[0:n])
  for (int i = 0; i < n; i++) a[i] = 0;
}

void run(int n, double *a, double *b) {
  #pragma acc data copy(a[0:n]) no_create(b[0:n])
  clear(n, a);
}
