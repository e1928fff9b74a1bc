#include <math.h>
#define FOR(i, count) for (int i = 0; i < count; i++)

#pragma rw differentiate(in: x, out: y)
void scale(const double *x, double *y) {
    FOR(i, 2) y[i] = M_PI * x[i];
}
