#pragma GCC diagnostic error "-Wunknown-pragmas"
#undef _OPENMP
#define _OPENMP 201511
void GOMP_parallel(void (*)(void *), void *, unsigned, unsigned);
void GOMP_task(void (*)(void *), void *, void (*)(void *, void *), long, long, _Bool, unsigned, void **, int);
void GOMP_barrier(void), GOMP_taskwait(void), GOMP_atomic_start(void), GOMP_atomic_end(void);
void GOMP_critical_start(void), GOMP_critical_end(void), GOMP_critical_name_start(void **), GOMP_critical_name_end(void **);
_Bool GOMP_single_start(void);
void *GOMP_PLUGIN_malloc(__SIZE_TYPE__);
#include <stdio.h>

int depth;

struct fibonacci_task {
    void *a;
    int n;
};

static void fibonacci_task(void *);

struct fibonacci_task_1 {
    void *b;
    int n;
};

static void fibonacci_task_1(void *);

static int fibonacci(int n) {
    int a, b;
    if (n < 2)
        return n;
    {
        struct fibonacci_task __data = { (void *)&a, n };
        GOMP_task(fibonacci_task, &__data, 0, sizeof __data, __alignof__(__data), 1, 0, 0, 0);
    }
    {
        struct fibonacci_task_1 __data = { (void *)&b, n };
        GOMP_task(fibonacci_task_1, &__data, 0, sizeof __data, __alignof__(__data), 1, 0, 0, 0);
    }
GOMP_taskwait();
    return a + b;
}

static void fibonacci_task(void *__argument) {
    struct fibonacci_task *__data = __argument;
    int *__shared_a = __data->a;
    int n = __data->n;
    *__shared_a = fibonacci(n - 1);
}

static void fibonacci_task_1(void *__argument) {
    struct fibonacci_task_1 *__data = __argument;
    int *__shared_b = __data->b;
    int n = __data->n;
    *__shared_b = fibonacci(n - 2);
}

struct walk_task {
    unsigned long __length_0_path;
    void *path;
    __typeof__(depth) depth;
};

static void walk_task(void *);

struct walk_parallel {
    void *n;
    unsigned long __length_0_path;
    void *path;
};

static void walk_parallel(void *);

void walk(int n) {
    int path[n];
    {
        struct walk_parallel __data = { (void *)&n, sizeof path / sizeof *path, (void *)&path };
        GOMP_parallel(walk_parallel, &__data, 0, 0);
    }
}

static void walk_parallel(void *__argument) {
    struct walk_parallel *__data = __argument;
    __typeof__(depth) depth;
    int *__shared_n = __data->n;
    int (*__shared_path)[__data->__length_0_path] = __data->path;
    {
        depth = fibonacci(*__shared_n);
        /* The task copies the private depth, and the array. */
        {
            struct walk_task __data = { sizeof *__shared_path / sizeof **__shared_path, __builtin_memcpy(GOMP_PLUGIN_malloc(sizeof *__shared_path), (void *)&*__shared_path, sizeof *__shared_path), depth };
            GOMP_task(walk_task, &__data, 0, sizeof __data, __alignof__(__data), 1, 0, 0, 0);
        }
    }
}

static void walk_task(void *__argument) {
    struct walk_task *__data = __argument;
    int (*__shared_path)[__data->__length_0_path] = __data->path;
    int path[__data->__length_0_path];
    __builtin_memcpy((void *)path, (void *)__shared_path, sizeof path);
    __builtin_free(__data->path);
    __typeof__(depth) depth = __data->depth;
    printf("%s %d %zu\n", "walk", depth, sizeof path);
}
