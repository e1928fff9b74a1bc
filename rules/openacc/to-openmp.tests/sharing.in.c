#define SCALE(x) (t = 2 * (x), t)

void share(int m[static 8][8]) {
  int i, j, t;

  // The variable of a tiled inner loop is private.
  #pragma acc parallel loop tile(2, 2) copy(m[0:8])
  for (i = 0; 8 > i; i = i + 1)
    for (j = 0; j < 8; j++) m[i][j] = i + j;

  // So is a temporary that only a macro names.
  #pragma acc parallel loop copy(m[0:8])
  for (i = 0; i < 8; i++) m[i][0] = SCALE(i);

  // A variable that is private to its team cannot be `firstprivate`.
  #pragma acc parallel copy(m[0:8])
  {
    int local;
    #pragma acc loop
    for (i = 0; i < 8; i++) { local = i; m[i][1] = local; }
  }

  // The iterations share a variable that they update atomically.
  #pragma acc parallel num_gangs(1) copy(m[0:8])
  {
    int next = 0;
    #pragma acc loop vector
    for (i = 0; i < 8; i++) {
      int slot;
      #pragma acc atomic capture
      slot = next++;
      m[slot][2] = 1;
    }
  }

  // The loop does not change the outer `j`.
  #pragma acc serial copy(m[0:8])
  {
    j = 5;
    #pragma acc loop seq
    for (j = 0; j < 8; j++) m[j][3] = 1;
    m[0][3] = j;
  }

  // Both loops give an iteration to the same gang.
  #pragma acc parallel copy(m[0:8])
  {
    #pragma acc loop gang(static: *)
    for (i = 0; i < 8; i++) m[i][4] = i;
    #pragma acc loop gang(static: *)
    for (i = 0; i < 8; i++) m[i][4] += i;
  }
}
