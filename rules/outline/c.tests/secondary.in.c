#include <math.h>
#ifdef SINGLE
typedef float real;
#else
typedef double real;
#endif
#define STEP 2

static int count;
static inline real half(real x) { return x / 2; }
real weight(int i) { return i; }

void first(real *x, int n) {
#pragma rw outline file(kernels)
    for (int i = 0; i < n; i += STEP)
        x[i] = half(sqrt(x[i])) * weight(count++);
}

#undef STEP
#define STEP 3

void second(real *x) {
#pragma rw outline file(kernels) name(clear)
    x[STEP] = 0;
}
