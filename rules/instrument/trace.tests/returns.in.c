#include <stdio.h>

#define CHECK(x) do { if (!(x)) return fail(); } while (0)

struct point { int x, y; };

int fail(void);

static void nothing(void) {}

/* The value is computed first. */
static const char *pick(int n) {
    if (n > 1)
        return pick(n - 1); // again
    switch (n) {
    case 0: return "none";
    }
    return 0;
}

int checked(int n) {
    CHECK(n >= 0);
    return n;
}

int probe(void) {
#ifndef STDC
    choke me
#endif
    return 0;
}

struct point origin(void) { return (struct point){0, 0}; }

void early(int n) {
#ifdef LOUD
    puts("early");
#endif
    if (n) return;
    if (n < 0) return nothing();
#ifdef LOUD
    return;
#endif
}

void rwc_trace_enter(const char *routine) { puts(routine); }
