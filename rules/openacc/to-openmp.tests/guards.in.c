#ifdef _OPENACC
#include <openacc.h>
#define USE_DEVICE
#endif

void fill(int *a) {
#ifdef _OPENACC
  #pragma acc parallel loop copy(a[0:8])
#endif
  for (int i = 0; i < 8; i++) a[i] = 1;
#ifdef USE_DEVICE
  #pragma acc parallel loop copy(a[0:8])
#endif
  for (int i = 0; i < 8; i++) a[i] = 2;
#ifndef _OPENMP
  #pragma acc parallel loop copy(a[0:8])
#endif
  for (int i = 0; i < 8; i++) a[i] = 3;
#ifdef OTHER_OPTION
  #pragma acc parallel loop copy(a[0:8])
#endif
  for (int i = 0; i < 8; i++) a[i] = 4;
}
