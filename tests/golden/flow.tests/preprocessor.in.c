#define CHECK(x, label) do { if (!(x)) goto label; } while (0)
#define BODY() do { probe(unknown); } while (0)
void hidden(int k) { lock(a); CHECK(k, out); unlock(a); other: probe(no); out: probe(yes); }
void arms(void) {
#if A
    lock(a);
#else
    probe(no);
#endif
    probe(yes);
#ifdef B
    unlock(a);
#elif C
    unlock(a);
#endif
    probe(yes);
#ifdef B
    unlock(a);
#else
    unlock(a);
#endif
    probe(no);
}
void annotated(int k) {
    #pragma omp critical
    if (k) lock(a); else probe(no);
    probe(yes);
}
