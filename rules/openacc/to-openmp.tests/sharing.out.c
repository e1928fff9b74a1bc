#define SCALE(x) (t = 2 * (x), t)

void share(int m[static 8][8]) {
  int i, j, t;

  // The variable of a tiled inner loop is private.
  #pragma omp target teams distribute parallel for map(tofrom: m[0:8]) private(j)
  for (i = 0; 8 > i; i = i + 1)
    for (j = 0; j < 8; j++) m[i][j] = i + j;

  // So is a temporary that only a macro names.
  #pragma omp target teams distribute parallel for map(tofrom: m[0:8]) firstprivate(t)
  for (i = 0; i < 8; i++) m[i][0] = SCALE(i);

  // A variable that is private to its team cannot be `firstprivate`.
  #pragma omp target teams map(tofrom: m[0:8])
  {
    int local;
    #pragma omp distribute parallel for private(local)
    for (i = 0; i < 8; i++) { local = i; m[i][1] = local; }
  }

  // The iterations share a variable that they update atomically.
  #pragma omp target map(tofrom: m[0:8])
  {
    int next = 0;
    #pragma omp parallel for
    for (i = 0; i < 8; i++) {
      int slot;
      #pragma omp atomic capture
      slot = next++;
      m[slot][2] = 1;
    }
  }

  // The loop does not change the outer `j`.
  #pragma omp target map(tofrom: m[0:8])
  {
    j = 5;
    #pragma omp parallel for num_threads(1) private(j)
    for (j = 0; j < 8; j++) m[j][3] = 1;
    m[0][3] = j;
  }

  // Both loops give an iteration to the same gang.
  #pragma omp target teams map(tofrom: m[0:8])
  {
    #pragma omp distribute dist_schedule(static)
    for (i = 0; i < 8; i++) m[i][4] = i;
    #pragma omp distribute dist_schedule(static)
    for (i = 0; i < 8; i++) m[i][4] += i;
  }
}
