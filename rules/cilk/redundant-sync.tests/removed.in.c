void first(void) { a(); cilk_sync; b(); }
void twice(void) {
    cilk_spawn f();
    cilk_sync;
    cilk_sync;
}
void inner(void) { { int x = cilk_spawn f(); cilk_sync; } cilk_sync; }
void loop(int k) { while (k--) { cilk_spawn f(); cilk_sync; } cilk_sync; }
