void first(void) { a(); b(); }
void twice(void) {
    cilk_spawn f();
    cilk_sync;
}
void inner(void) { { int x = cilk_spawn f(); cilk_sync; } }
void loop(int k) { while (k--) { cilk_spawn f(); cilk_sync; } }
