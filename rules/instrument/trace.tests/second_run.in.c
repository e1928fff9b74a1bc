#include <stdio.h>

#define CHECK(x) do { if (!(x)) return fail(); } while (0)

struct point { int x, y; };

int fail(void);

void rwc_trace_enter(const char *routine);
void rwc_trace_exit(const char *routine);

static void nothing(void) { rwc_trace_enter(__func__); rwc_trace_exit(__func__); }

/* The value is computed first. */
static const char *pick(int n) {
    rwc_trace_enter(__func__);
    if (n > 1) {
        const char *rwc_result = pick(n - 1);
        rwc_trace_exit(__func__);
        return rwc_result;
    } // again
    switch (n) {
    case 0: rwc_trace_exit(__func__); return "none";
    }
    rwc_trace_exit(__func__);
    return 0;
}

static __inline__ void rwc_trace_leave(const char **routine) { rwc_trace_exit(*routine); }

int checked(int n) {
    const char *rwc_routine __attribute__((cleanup(rwc_trace_leave))) = __func__;
    rwc_trace_enter(__func__);
    CHECK(n >= 0);
    return n;
}

int probe(void) {
    const char *rwc_routine __attribute__((cleanup(rwc_trace_leave))) = __func__;
    rwc_trace_enter(__func__);
#ifndef STDC
    choke me
#endif
    return 0;
}

struct point origin(void) { rwc_trace_enter(__func__); { struct point rwc_result = (struct point){0, 0}; rwc_trace_exit(__func__); return rwc_result; } }

void early(int n) {
    rwc_trace_enter(__func__);
#ifdef LOUD
    puts("early");
#endif
    if (n) { rwc_trace_exit(__func__); return; }
    if (n < 0) { nothing(); rwc_trace_exit(__func__); return; }
#ifdef LOUD
    rwc_trace_exit(__func__);
    return;
#endif
    rwc_trace_exit(__func__);
}

void rwc_trace_enter(const char *routine) { puts(routine); }
