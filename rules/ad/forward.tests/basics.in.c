#include <math.h>

static double square(double t);

/* The energy of a chain of springs. */
#pragma rw differentiate(in: x, out: return)
float energy(int n, const float x[], float stiffness) {
    float sum = 0;
    float longest = 0; // not needed for the result
    for (int i = 1; i < n; i++) {
        /* The stretch of one spring. */
        float stretch = x[i] - x[i - 1];
        longest = fmaxf(longest, stretch);
        sum += stiffness * square(sinf(stretch)); // never negative
    }
    return sum / 2;
}

static double square(double t) {
    return t * t;
}

#pragma rw differentiate(in: x, out: y)
void storage(double x, double x_d, double *y) {
    double table[] = {1, 2, 3};
    double sparse[4] = {[2] = x};
    table[0] = x * x_d;
#ifdef TWICE
    table[1] = 2 * x;
#else
    table[1] = x;
#endif
#pragma rw unroll(2)
    for (double t = x; t < 3; t++) {
        table[2] *= t;
    }
    *y = table[0] + table[1] + table[2] + sparse[2];
}

#pragma rw differentiate(in: x, out: y)
void nested(double x, double *y) {
    double a, b;
    a = b = x * x;
    while ((a = a / 2) > 1)
        b++;
    *y = a * b;
}
