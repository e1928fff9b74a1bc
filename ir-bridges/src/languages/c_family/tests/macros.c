#include <stdio.h>
#define LIMIT 1 + 2
#define FIELD(p, m) ((p)->m)
#define SWAP(T, a, b) do { T t = a; \
    a = b; b = t; } while (0)
#define NAMED(n, ...) { .name = #n, .get = get_##n, ##__VA_ARGS__ }
#define API extern __attribute__((visibility("default")))
#define HANDLE struct handle *
#pragma pack(1)
#ifdef __cplusplus
extern "C" {
#endif
static DEFINE_TABLE(table, 0644) __read_mostly;
REGISTER(table)
API int (depth) (state *s);
API int CALL open_it OF((const char *path, int mode));
struct __aligned(8) packet { u8 kind; MEMBERS(x); u8 data[]; } __packed;
enum { FIRST,
#define FIRST FIRST
    MORE(a) LAST };
HANDLER(read, int, fd) { return fd; }
static __always_inline u32 __init __scan(char __user *p) __releases(lock)
{
    struct item *it = parent_of(p, struct item, link);
    STACK_OF(item) *stack;
    walk(it, &all)
        *p = 0;
    BEGIN_THREADS
    say(LEVEL "bad " FORMAT "\n", (u32 __force)p, <, );
    asm volatile("mov %1, %0" : "=r"(p) : [in] "r"(it) : "memory");
#ifdef WIDE
    if (wide(1)) {
#else
    if (narrow(2)) {
#endif
        cilk_spawn work(
#if A
            1
#else
            2
#endif
        );
    }
    cilk_sync;
    return 1 +
#if A
        a * 2
#else
        -b
#endif
        ;
}
#ifdef __cplusplus
}
#endif
