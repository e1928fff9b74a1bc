#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef double number;
enum { INPUTS = 4, OUTPUTS = 14 };
static const double weights[INPUTS] = {0.5, -1.5, 2.0, 0.25};

static void rotate(double angle, double *pair);

static double dot(int n, const double *a, const double *b) {
    double sum = 0;
    for (int i = 0; i < n; i++) sum += a[i] * b[i];
    return sum;
}

static double raise(double base, int exponent) {
    if (exponent == 0) return 1;
    return base * raise(base, exponent - 1);
}

static double damp(double factor, double x) {
    factor *= x;
    return factor / (1 + x * x);
}

static int reset(double *value) {
    *value = 3;
    return 0;
}

#pragma rw differentiate(in: x, out: y)
void model(const double *x, double scale, double *y) {
    number a = x[0], b = x[1], unused = tgamma(x[2]);
    double pair[2] = {x[2], 1}, t;
    int rounds = 0;
    memset(y, 0, OUTPUTS * sizeof *y);
    y[0] = sin(a) * cos(b) + tan(a / b) - exp(-a) + log(b) + sqrt(a + b) + cbrt(b);
    y[1] = asin(a) + acos(a * a) + atan(b) + atan2(a, b) + sinh(a) * cosh(b) + tanh(a) + hypot(a, b);
    y[2] = asinh(b) + acosh(1 + b) + atanh(a) + erf(a) - erfc(b) + log10(b) + log2(a) + log1p(a) + expm1(b) + exp2(a);
    y[3] = pow(a, b) + pow(x[2], 3) + pow(2, a) + pow(b, scale) + pow(a - a, rounds) + fma(a, b, x[3]);
    y[4] = fabs(x[2]) + fmax(a, b) * fmin(a, 1) + fmod(x[3], b) + fdim(b, a) + copysign(a, x[2]) + floor(b) * (int)x[3];
    y[5] = a > b ? a : scale / b;
    y[6] = dot(INPUTS, x, weights) * dot(2, x + 1, x) + raise(b, 4) + damp(2, a * b);
    rotate(a * scale, pair);
    y[7] = pair[0] - pair[1];
    t = a;
    if (reset(&t) == 0) y[8] = t * b;
again:
    t /= b + rounds;
    t *= t;
    if (++rounds < 3) goto again;
    y[9] -= t;
    for (t = a; t < 4; t += b)
        switch ((int)t) {
        case 0: y[10] += t * t; break;
        default: y[10] += 1 / t;
        }
    double *work = malloc(INPUTS * sizeof *work), *next = work;
    for (int i = 0; i < INPUTS; i++, next++) *next = x[i] * x[INPUTS - 1 - i];
    y[11] = work[0] + work[2];
    free(work);
    {
        int a = 2;
        y[12] = a * b / 3 + ldexp(b, a);
    }
    y[13] = scale;
    (void)unused;
}

static void rotate(double angle, double *pair) {
    double first = pair[0];
    pair[0] = cos(angle) * first - sin(angle) * pair[1];
    pair[1] = sin(angle) * first + cos(angle) * pair[1];
}

/* Prints each entry of the Jacobian twice: from the tangent, and from central differences. */
int main(void) {
    const double step = 1e-6;
    for (int column = 0; column < INPUTS; column++) {
        double x[INPUTS] = {0.3, 1.2, -0.7, 2.9}, direction[INPUTS] = {0};
        double y[OUTPUTS], derivative[OUTPUTS], above[OUTPUTS], below[OUTPUTS];
        for (int row = 0; row < OUTPUTS; row++) derivative[row] = NAN;
        direction[column] = 1;
        model_tangent(x, direction, 1.5, y, derivative);
        x[column] += step;
        model(x, 1.5, above);
        x[column] -= 2 * step;
        model(x, 1.5, below);
        for (int row = 0; row < OUTPUTS; row++) {
            printf("%.17g %.17g\n", derivative[row], (above[row] - below[row]) / (2 * step));
            printf("%.17g %.17g\n", y[row], (above[row] + below[row]) / 2);
        }
    }
}
