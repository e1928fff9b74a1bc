#include <math.h>
#define HIDDEN (2 * x)

struct pair { double first, second; };
double last, external(double), noise(void);

static void remember(double value) { last = value; }
static struct pair both(double value) { return (struct pair){value, value}; }
static double *shared(void);

#pragma rw differentiate(in: x, out: y)
void bad(double x, double *y) {
    static double kept;
    struct pair pair;
    double *buffer = shared();
    int i = 0;
    kept = x;
    pair.first = x;
    buffer[0] = x;
    remember(x);
    y[0] = external(x);
    y[1] = tgamma(x);
    y[2] = x * noise();
    y[i++] = x;
    y[3] = HIDDEN;
    y[4] = both(x).first;
    i = *(int *)&x;
#pragma omp parallel private(x)
    {}
}

#pragma rw differentiate(in: n, z, out: x)
void misnamed(int n, double x) {}

#pragma rw differentiate(in: x, out: y)
int misplaced;

#pragma rw differentiate(in: x, out: y)
void hiding(double x, double cos, double *y) { *y = sin(x) * cos; }

#pragma rw differentiate(in: x, out: y)
void fine(double x, double *y) { *y = -x; }

void fine_tangent(double x, double x_d, double *y, double *y_d) { *y_d = -x_d; *y = -x; }
