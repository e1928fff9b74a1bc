#define APPLY(action) action(left); action(right)
#define START(work) cilk_spawn work()
#define CALL(work) work()
#define RUN(mode) mode##_RUN
#define PARALLEL_RUN cilk_spawn left()
void by_name(void) { APPLY(START); cilk_sync; }
void pasted(void) { RUN(PARALLEL); cilk_sync; }
void serial(void) { APPLY(CALL); cilk_sync; }
