#include <stdio.h>
#include "macros.h"
#define DECLARE(name) int name = 0
#define ELEMENT_TYPE element
#define STEP 1 + 1
#define VARIABLE total

typedef char element;
int total = 100;

void run(int count1) {
    typedef long element;
    int total = 0;
    DECLARE(declared);
#ifdef WIDE
    long value;
#else
    int value;
#endif
#pragma omp parallel
    ACCUMULATE(1);
#pragma omp parallel
    CONCATENATE(count, 1) = 2;
#pragma omp parallel
    SHOW(count1);
#pragma omp parallel
    LOG("text");
#pragma omp parallel
    {
#include "add.inc"
    }
#pragma omp parallel
    declared++;
#pragma omp parallel
    printf("%zu\n", sizeof(ELEMENT_TYPE));
#pragma omp parallel
    value = 1;
#pragma omp single
    TWO_CALLS();
#pragma omp for
    for (int i = 0; i < 9; i++) { STOP_IF(i); }
#pragma omp for
    for (int i = 9; i > 0; i = i - STEP) puts("c");
#pragma omp parallel private(VARIABLE)
    puts("d");
}
