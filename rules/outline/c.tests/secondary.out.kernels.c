#include <math.h>
#ifdef SINGLE
typedef float real;
#else
typedef double real;
#endif
#define STEP 2

static inline real half(real x) { return x / 2; }

real weight(int i);

void first_part(int n, real *x, int *count_ref) {
    for (int i = 0; i < n; i += STEP)
        x[i] = half(sqrt(x[i])) * weight((*count_ref)++);
}

#undef STEP
#define STEP 3

void clear(real *x) {
    x[STEP] = 0;
}
