static int total;
static inline int get_next_id(void) { static int id; return ++id; }
static inline void add(int value) { total += value; }
enum { FIRST = 1 } position;
#define TOTAL total

void before_header(int *result) {
#pragma rw outline file(kernels)
    *result = get_next_id();
#pragma rw outline file(kernels)
    add(1);
#pragma rw outline file(kernels)
    *result = FIRST;
#pragma rw outline file(kernels)
    *result = TOTAL;
}

#include "state.h"

void after_header_part(int *call_count_ref);

void after_header(void) {
    after_header_part(&call_count);
}
