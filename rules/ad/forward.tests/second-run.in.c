#pragma rw differentiate(in: x, out: y)
void same(double x, double *y) { *y = 2 * x; }

void same_tangent(double x, double x_d, double *y, double *y_d) { *y_d = 2 * x_d; *y = 2 * x; }

#pragma rw differentiate(in: x, out: y)
void changed(double x, double *y) { *y = 3 * x; }

void changed_tangent(double x, double x_d, double *y, double *y_d) { *y_d = 2 * x_d; *y = 2 * x; }
