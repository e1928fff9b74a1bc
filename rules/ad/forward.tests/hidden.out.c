#include "numeric.h"
#define POINT_COUNT n + 1
#define NEXT (n++)
#define FAIL return 1
#define STORE *result = copy
#define INDEX(row, column) ((row) * n + (column))
double sin(double);

#pragma rw differentiate(in: x, out: y)
void lookalikes(double x, double *y) {
    y[0] = log(x);
    y[1] = exp(x);
    y[2] = sin(x);
}

#pragma rw differentiate(in: x, out: return)
double macros(double x, int n) {
    double y = POINT_COUNT * x;
    y += NEXT * x;
    if (n) FAIL;
    return y;
}

static void store(double value, double *result) {
    double copy = value;
    STORE;
}

#ifdef FAST
static double approximate(double value) { return value; }
#else
double approximate(double);
#endif

#pragma rw differentiate(in: x, out: y)
void callees(double x, double *y) {
    double stored;
    store(x, &stored);
    *y = stored + approximate(x);
#include "add.inc"
}

#pragma rw differentiate(in: x, out: y)
void accepted(int n, const double *x, double *y) {
    int count = 0;
#include "count.inc"
    y[INDEX(1, 0)] = (POINT_COUNT) * x[count];
}

void accepted_tangent(int n, const double *x, const double *x_d, double *y, double *y_d) {
    int count = 0;
#include "count.inc"
    y_d[INDEX(1, 0)] = (POINT_COUNT) * x_d[count];
    y[INDEX(1, 0)] = (POINT_COUNT) * x[count];
}
