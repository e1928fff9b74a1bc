#define PRAGMA(text) _Pragma(#text)

void f(void) {
#pragma omp frobnicate
    PRAGMA(omp barrier);
}
