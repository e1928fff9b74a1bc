#define START(work) cilk_spawn work()
#define START_ALL START(f); START(g)
void outer(int x) { x = cilk_spawn f(); { cilk_sync; } use(x); }
void loop(int k, int x) { while (k--) { cilk_sync; use(x); x = cilk_spawn f(); } cilk_sync; use(x); }
void jump(int k, int x) { { x = cilk_spawn f(); if (k) goto out; cilk_sync; } out: cilk_sync; use(x); }
void hidden(void) { START_ALL; cilk_sync; }
