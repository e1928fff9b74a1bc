#pragma omp declare target
double weight(int i) { return 1.0 / (i + 1); }
#pragma omp end declare target

double levels(int n, double *v, double m[100][100], int *bins) {
  double sum = 0, t;
  int i, j;

  // A gang's temporaries become each thread's own.
  #pragma omp target teams distribute parallel for map(tofrom: v[0:n]) if(target:n > 9) num_teams(8) private(j) \
      firstprivate(t) reduction(+: sum)
  for (i = 0; i < n; i++) {
    t = weight(i);
    for (j = 0; j < 3; j++) t *= v[i];
    sum += t;
  }

  #pragma omp target teams map(tofrom: m[0:100]) reduction(+: sum)
  {
    #pragma omp distribute private(j)
    for (i = 0; i < 100; i++) {
      double row = 0;
      #pragma omp parallel for reduction(+:row)
      for (j = 0; j < 100; j++) row += m[i][j];
      sum += row;
    }
  }

  #pragma omp target teams distribute parallel for map(tofrom: bins[0:2]) collapse(2)
  for (i = 0; i < 100; i++)
    for (j = 0; j < 100; j++) {
      #pragma omp atomic update
      bins[m[i][j] > 0]++;
    }

  #pragma omp target teams distribute parallel for map(tofrom: v[0:n]) defaultmap(tofrom: scalar)
  for (i = 0; i < n; i++) v[i] *= 2;

  #pragma omp target map(tofrom: v[0:n]) defaultmap(tofrom: scalar) firstprivate(i)
  for (i = 1; i < n; i++) v[i] += v[i - 1];

  #pragma omp target map(tofrom: v[0:n])
  #pragma omp parallel for num_threads(1) private(t)
  for (i = 0; i < n; i++) { t = v[i]; v[i] = t * t; }
  return sum;
}
