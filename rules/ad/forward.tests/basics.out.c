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

static double square_tangent_0_1(double t, double t_d);

float energy_tangent(int n, const float x[], const float x_d[], float stiffness) {
    float sum = 0;
    float sum_d = 0;
    float longest = 0; // not needed for the result
    for (int i = 1; i < n; i++) {
        /* The stretch of one spring. */
        float stretch = x[i] - x[i - 1];
        float stretch_d = x_d[i] - x_d[i - 1];
        longest = fmaxf(longest, stretch);
        sum_d += stiffness * square_tangent_0_1(sinf(stretch), cosf(stretch) * stretch_d);
        sum += stiffness * square(sinf(stretch)); // never negative
    }
    return sum_d / 2;
}

static double square(double t) {
    return t * t;
}

static double square_tangent_0_1(double t, double t_d) {
    return t_d * t + t * t_d;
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

void storage_tangent(double x, double x_dd, double x_d, double *y, double *y_dd) {
    double table[] = {1, 2, 3};
    double table_dd[] = {0, 0, 0};
    double sparse[4] = {[2] = x};
    double sparse_dd[4] = {[2] = x_dd};
    table_dd[0] = x_dd * x_d;
    table[0] = x * x_d;
#ifdef TWICE
    table_dd[1] = 2 * x_dd;
    table[1] = 2 * x;
#else
    table_dd[1] = x_dd;
    table[1] = x;
#endif
#pragma rw unroll(2)
    for (double t = x, t_dd = x_dd; t < 3; t++) {
        table_dd[2] = table_dd[2] * t + table[2] * t_dd;
        table[2] *= t;
    }
    *y_dd = table_dd[0] + table_dd[1] + table_dd[2] + sparse_dd[2];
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

void nested_tangent(double x, double x_d, double *y, double *y_d) {
    double a, a_d, b, b_d;
    a_d = x_d * x + x * x_d;
    a = (b_d = x_d * x + x * x_d, b = x * x);
    while ((a_d = a_d / 2, (a = a / 2)) > 1)
        b++;
    *y_d = a_d * b + a * b_d;
    *y = a * b;
}
