#pragma GCC diagnostic error "-Wunknown-pragmas"
#undef _OPENMP
#define _OPENMP 201511
void GOMP_parallel(void (*)(void *), void *, unsigned, unsigned);
void GOMP_task(void (*)(void *), void *, void (*)(void *, void *), long, long, _Bool, unsigned, void **, int);
void GOMP_barrier(void), GOMP_taskwait(void), GOMP_atomic_start(void), GOMP_atomic_end(void);
void GOMP_critical_start(void), GOMP_critical_end(void), GOMP_critical_name_start(void **), GOMP_critical_name_end(void **);
_Bool GOMP_single_start(void);
void *GOMP_PLUGIN_malloc(__SIZE_TYPE__);
void *__critical_tallies __asm__ (".gomp_critical_user_tallies") __attribute__((common));
struct tally { unsigned hits : 12; };
int next(void);

void count(struct tally *tallies, double *total, int seed) {
    {
        if (GOMP_single_start()) {
            __typeof__(seed) *__original_seed = &seed;
            {
                __typeof__(seed) seed = *__original_seed;
                *total = seed++;
            }
        }
    }
GOMP_barrier();
    {
        GOMP_critical_start();
        *total *= 2;
        GOMP_critical_end();
    }
    {
        GOMP_critical_name_start(&__critical_tallies);
        {
            tallies[0].hits = 0; // Starts again.
        }
        GOMP_critical_name_end(&__critical_tallies);
    }
    if (seed)
        {
            __auto_type __target = &tallies[next()];
            GOMP_atomic_start();
            __target->hits++;
            GOMP_atomic_end();
        }
    else
        {
            __auto_type __operand = +next();
            __auto_type __target = &*total;
            __typeof__(((void)0, *__target)) __old, __new;
            GOMP_atomic_start();
            __atomic_load(__target, &__old, __ATOMIC_RELAXED);
            do {
                __new = __old;
                __new = __operand - __new;
            } while (!__atomic_compare_exchange(__target, &__old, &__new, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
            GOMP_atomic_end();
        }
}
