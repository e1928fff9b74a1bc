/* The two routines that std:instrument/trace calls, for C and Fortran. A program traps if its calls do not nest.
   The C library is avoided, because test programs redefine its functions. */

enum { MAX_DEPTH = 4096 };

static __thread unsigned name_hashes[MAX_DEPTH];
static __thread unsigned long depth;

static unsigned hash_name(const char *name, unsigned long max_length) {
    unsigned hash = 0;
    unsigned long index;
    for (index = 0; index < max_length && name[index]; index++)
        hash = hash * 31 + name[index];
    return hash;
}

static void push_routine(unsigned hash) {
    if (depth < MAX_DEPTH)
        name_hashes[depth] = hash;
    depth++;
}

static void pop_routine(unsigned hash) {
#ifndef HAS_NONLOCAL_JUMPS
    if (depth == 0 || (depth <= MAX_DEPTH && name_hashes[depth - 1] != hash))
        __builtin_trap();
#endif
    depth--;
}

void rwc_trace_enter(const char *name) { push_routine(hash_name(name, -1)); }
void rwc_trace_exit(const char *name) { pop_routine(hash_name(name, -1)); }

/* gfortran appends one underscore, or two with -ff2c, and passes the length of the string. */
void rwc_trace_enter_(const char *name, unsigned long length) { push_routine(hash_name(name, length)); }
void rwc_trace_exit_(const char *name, unsigned long length) { pop_routine(hash_name(name, length)); }
void rwc_trace_enter__(const char *name, unsigned long length) { rwc_trace_enter_(name, length); }
void rwc_trace_exit__(const char *name, unsigned long length) { rwc_trace_exit_(name, length); }
