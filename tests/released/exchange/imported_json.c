#include <math.h>

/* The scaled norm of a vector. */
void norm(int n, double *x, double *result) {
    double sum = 0;
    for (int i = 0; i < n; i++) {
        if (x[i] == 0) continue;
        sum += x[i] * x[i]; // squares
    }
    switch (n) {
    case 0: goto done;
    default: break;
    }
#ifdef SCALED
    sum = sum / 4;
#endif
    *result = log(sum) * 50;
done:
    return;
}
