#define DATA_REGION _Pragma("acc data copy(a[0:8])")

void fill(int *a) {
  DATA_REGION
  {
    #pragma acc parallel loop present(a[0:8])
    for (int i = 0; i < 8; i++) a[i] = 1;
  }
}
