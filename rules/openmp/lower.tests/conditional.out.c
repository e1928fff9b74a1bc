#pragma GCC diagnostic error "-Wunknown-pragmas"
#undef _OPENMP
#define _OPENMP 201511
void GOMP_parallel(void (*)(void *), void *, unsigned, unsigned);
void GOMP_task(void (*)(void *), void *, void (*)(void *, void *), long, long, _Bool, unsigned, void **, int);
void GOMP_barrier(void), GOMP_taskwait(void), GOMP_atomic_start(void), GOMP_atomic_end(void);
void GOMP_critical_start(void), GOMP_critical_end(void), GOMP_critical_name_start(void **), GOMP_critical_name_end(void **);
_Bool GOMP_single_start(void);
void *GOMP_PLUGIN_malloc(__SIZE_TYPE__);

struct count_parallel {
    void *threads;
};

static void count_parallel(void *);

void count(int *threads) {
    {
        struct count_parallel __data = { (void *)&threads };
        GOMP_parallel(count_parallel, &__data, 0, 0);
/* _OPENMP */
    }
}

static void count_parallel(void *__argument) {
    struct count_parallel *__data = __argument;
    int **__shared_threads = __data->threads;
    {
#if !defined(_OPENMP)
        **__shared_threads = 1;
#endif
        {
            __auto_type __target = &**__shared_threads;
            __typeof__(((void)0, *__target)) __old, __new;
            GOMP_atomic_start();
            __atomic_load(__target, &__old, __ATOMIC_RELAXED);
            do {
                __new = __old;
                ++__new;
            } while (!__atomic_compare_exchange(__target, &__old, &__new, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
            GOMP_atomic_end();
        }
        GOMP_taskwait();
#if 0
        /* There are no tasks. */
#endif
    }
}
