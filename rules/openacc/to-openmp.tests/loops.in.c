#pragma acc routine seq
double weight(int i) { return 1.0 / (i + 1); }

double levels(int n, double *v, double m[100][100], int *bins) {
  double sum = 0, t;
  int i, j;

  // A gang's temporaries become each thread's own.
  #pragma acc parallel loop copy(v[0:n]) reduction(+:sum) num_gangs(8) vector_length(128) if(n > 9)
  for (i = 0; i < n; i++) {
    t = weight(i);
    for (j = 0; j < 3; j++) t *= v[i];
    sum += t;
  }

  #pragma acc parallel copy(m[0:100])
  {
    #pragma acc loop gang reduction(+:sum)
    for (i = 0; i < 100; i++) {
      double row = 0;
      #pragma acc loop vector reduction(+:row)
      for (j = 0; j < 100; j++) row += m[i][j];
      sum += row;
    }
  }

  #pragma acc parallel loop collapse(2) copy(bins[0:2])
  for (i = 0; i < 100; i++)
    for (j = 0; j < 100; j++) {
      #pragma acc atomic update
      bins[m[i][j] > 0]++;
    }

  #pragma acc kernels loop independent copy(v[0:n])
  for (i = 0; i < n; i++) v[i] *= 2;

  #pragma acc kernels loop copy(v[0:n])
  for (i = 1; i < n; i++) v[i] += v[i - 1];

  #pragma acc serial loop private(t) copy(v[0:n])
  for (i = 0; i < n; i++) { t = v[i]; v[i] = t * t; }
  return sum;
}
