#define SKIP_ODD(keyword) keyword (i & 1) continue;
#define APPLY(macro) macro(if)
void run(int n) {
    for (int i = 0; i < n; i++) {
        cilk_spawn work();
        APPLY(SKIP_ODD)
        cilk_sync;
    }
    cilk_sync;
}
