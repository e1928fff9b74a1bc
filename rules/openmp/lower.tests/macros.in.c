#include <assert.h>
#include <stdio.h>
#include "macros.h"

int main(void) {
    int i, total = 0, limit = 9;
#pragma omp parallel for reduction(+: total)
    for (i = 0; i < limit; i++) {
        SKIP_IF(i == 2);
        assert(limit > 0);
        ACCUMULATE(SQUARE_OF_I);
    }
#pragma omp parallel firstprivate(total) num_threads(1)
    SHOW(total);
}
