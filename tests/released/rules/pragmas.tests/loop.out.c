#include <stdlib.h>
void scale(int n, double *a) {
#pragma acme tile(8, n / 2) over(a)
    for (int i = 0; i < n; i++) a[i] *= 2;
    if (!n) abort();
}
