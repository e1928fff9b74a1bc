#include <math.h>
#define FOR(i, count) for (int i = 0; i < count; i++)

#pragma rw differentiate(in: x, out: y)
void scale(const double *x, double *y) {
    FOR(i, 2) y[i] = M_PI * x[i];
}

void scale_tangent(const double *x, const double *x_d, double *y, double *y_d) {
    FOR(i, 2) { y_d[i] = M_PI * x_d[i]; y[i] = M_PI * x[i]; }
}
