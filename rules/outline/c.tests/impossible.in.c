#define CHECK(x) if (!(x)) return
static int hidden(void) { return 1; }

void jumps(int n) {
    for (;;) {
#pragma rw outline
        if (n) break;
#pragma rw outline
        { return; }
#pragma rw outline
        { goto done; }
#pragma rw outline
        { CHECK(n); }
    }
    goto inside;
#pragma rw outline
    { inside: n = 0; }
done:;
}

void needs(int n) {
    double v[n];
    typedef int local;
    struct own { int a; };
    struct own o;
    n++;
#pragma rw outline
    v[0] = 1;
#pragma rw outline file(kernels)
    hidden();
#pragma rw outline
    { local x = 0; }
#pragma rw outline
    o.a = 1;
}
