#include <openacc.h>

static int counter;
#pragma acc declare create(counter)

void stays(int n, double *v, double *w) {
  #pragma acc data copy(v[0:n])
  {
    #pragma acc parallel loop no_create(w[0:n]) async
    for (int i = 0; i < n; i++) v[i] = w[i];
  }
  #pragma acc wait
  #pragma acc parallel num_gangs(4) reduction(+:n)
  n += 1;
  #pragma acc exit data copyout(v[0:n]) finalize
  #pragma acc enter data create(zero: w[0:n])
  #pragma acc parallel sideways
  acc_wait_all();
}
