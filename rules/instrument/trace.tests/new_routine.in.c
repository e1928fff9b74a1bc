int added_before(int n) {
    return n;
}

#define ADD sum += *next++;

void rwc_trace_enter(const char *routine);
void rwc_trace_exit(const char *routine);

static __inline__ void rwc_trace_leave(const char **routine) { rwc_trace_exit(*routine); }

int pair(const int *next) {
    const char *rwc_routine __attribute__((cleanup(rwc_trace_leave))) = __func__;
    rwc_trace_enter(__func__);
    int sum = 0;
    ADD ADD
    return sum;
}

int added_after(const int *next) {
    int sum = 0;
    ADD ADD
    return sum;
}
