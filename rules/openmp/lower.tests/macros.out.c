#pragma GCC diagnostic error "-Wunknown-pragmas"
#undef _OPENMP
#define _OPENMP 201511
void GOMP_parallel(void (*)(void *), void *, unsigned, unsigned);
void GOMP_task(void (*)(void *), void *, void (*)(void *, void *), long, long, _Bool, unsigned, void **, int);
void GOMP_barrier(void), GOMP_taskwait(void), GOMP_atomic_start(void), GOMP_atomic_end(void);
void GOMP_critical_start(void), GOMP_critical_end(void), GOMP_critical_name_start(void **), GOMP_critical_name_end(void **);
_Bool GOMP_single_start(void);
void *GOMP_PLUGIN_malloc(__SIZE_TYPE__);
typedef unsigned long long __rounds;
_Bool GOMP_loop_ull_static_start(_Bool, __rounds, __rounds, __rounds, __rounds, __rounds *, __rounds *);
_Bool GOMP_loop_ull_dynamic_start(_Bool, __rounds, __rounds, __rounds, __rounds, __rounds *, __rounds *);
_Bool GOMP_loop_ull_static_next(__rounds *, __rounds *), GOMP_loop_ull_dynamic_next(__rounds *, __rounds *);
void GOMP_loop_end(void), GOMP_loop_end_nowait(void);
#include <assert.h>
#include <stdio.h>
#include "macros.h"

struct main_parallel {
    int total;
};

static void main_parallel(void *);

struct main_parallel_1 {
    void *limit;
    void *total;
};

static void main_parallel_1(void *);

int main(void) {
    int i, total = 0, limit = 9;
    {
        struct main_parallel_1 __data = { (void *)&limit, (void *)&total };
        GOMP_parallel(main_parallel_1, &__data, 0, 0);
    }
    {
        struct main_parallel __data = { total };
        GOMP_parallel(main_parallel, &__data, 1, 0);
    }
}

static void main_parallel_1(void *__argument) {
    struct main_parallel_1 *__data = __argument;
    int *__shared_limit = __data->limit;
    int *__shared_total = __data->total;
    {
        int __first = 0;
        int __bound = *__shared_limit;
        unsigned long long __stride = 1;
        unsigned long long __count = __first < __bound ? ((unsigned long long)__bound - __first - 1) / __stride + 1 : 0;
        unsigned long long __round, __end;
        _Bool __more = GOMP_loop_ull_static_start(1, 0, __count, 1, 0, &__round, &__end);
        __typeof__(*__shared_total) *__original_total = &*__shared_total;
        {
            int total = 0;
            for (; __more; __more = GOMP_loop_ull_static_next(&__round, &__end))
                for (; __round < __end; __round++) {
                    __attribute__((unused)) int i = __first + __round * __stride;
                    {
                        SKIP_IF(i == 2);
                        assert(*__shared_limit > 0);
                        ACCUMULATE(SQUARE_OF_I);
                    }
                }
            GOMP_atomic_start();
            *__original_total += total;
            GOMP_atomic_end();
        }
        GOMP_loop_end_nowait();
    }
}

static void main_parallel(void *__argument) {
    struct main_parallel *__data = __argument;
    int total = __data->total;
    SHOW(total);
}
