#include "missing.h"

void f(amount total) {
#pragma omp for firstprivate(total)
    for (int i = 0; i < 9; i++)
        use(total);
}
