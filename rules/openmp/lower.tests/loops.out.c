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

struct dot_parallel {
    void *n;
    void *sum;
    void *x;
    void *y;
};

static void dot_parallel(void *);

double dot(int n, const double *x, const double *y) {
    double sum = 0;
    int i;
    // Each thread adds up its own part.
    {
        struct dot_parallel __data = { (void *)&n, (void *)&sum, (void *)&x, (void *)&y };
        GOMP_parallel(dot_parallel, &__data, 4, 0);
    }
    return sum;
}

static void dot_parallel(void *__argument) {
    struct dot_parallel *__data = __argument;
    int *__shared_n = __data->n;
    double *__shared_sum = __data->sum;
    const double **__shared_x = __data->x;
    const double **__shared_y = __data->y;
    {
        int __first = 0;
        int __bound = *__shared_n;
        unsigned long long __stride = 1;
        unsigned long long __count = __first < __bound ? ((unsigned long long)__bound - __first - 1) / __stride + 1 : 0;
        unsigned long long __round, __end;
        _Bool __more = GOMP_loop_ull_static_start(1, 0, __count, 1, 0, &__round, &__end);
        __typeof__(*__shared_sum) *__original_sum = &*__shared_sum;
        {
            double sum = 0;
            for (; __more; __more = GOMP_loop_ull_static_next(&__round, &__end))
                for (; __round < __end; __round++) {
                    __attribute__((unused)) int i = __first + __round * __stride;
                    sum += (*__shared_x)[i] * (*__shared_y)[i]; // One term.
                }
            GOMP_atomic_start();
            *__original_sum += sum;
            GOMP_atomic_end();
        }
        GOMP_loop_end_nowait();
    }
}

void blank(char *text, int length, char filler) {
    {
        char *__first = text + length - 1;
        char *__bound = text;
        unsigned long long __stride = 2;
        unsigned long long __count = __bound <= __first ? (__first - __bound) / __stride + 1 : 0;
        unsigned long long __round, __end;
        _Bool __more = GOMP_loop_ull_dynamic_start(1, 0, __count, 1, 16, &__round, &__end);
        __typeof__(filler) *__original_filler = &filler;
        {
            __typeof__(filler) filler = *__original_filler;
            for (; __more; __more = GOMP_loop_ull_dynamic_next(&__round, &__end))
                for (; __round < __end; __round++) {
                    __attribute__((unused)) char *p = __first - __round * __stride;
                    {
                        if (*p == '\n')
                            continue;
                        *p = filler;
                    }
                }
        }
        GOMP_loop_end_nowait();
    }
}
