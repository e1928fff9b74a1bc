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

void first_part(int n, real *x, int *count_ref);

void first(real *x, int n) {
    first_part(n, x, &count);
}

#undef STEP
#define STEP 3

void clear(real *x);

void second(real *x) {
    clear(x);
}
