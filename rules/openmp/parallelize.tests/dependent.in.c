#define PREVIOUS a[i - 1]
int global, counter;
_Thread_local int mine;
int work(int);
struct list { int *items; };

int dependent(int n, int *restrict a, int *p, int *q, int **rows, struct list *list, double *real) {
    int i, t = 0, u, sum = 0, *inside = a + 1;
    for (i = 1; i < n; i++) a[i] = a[i - 1];
    for (i = 0; i < n; i++) a[p[i]] = i;
    for (i = 0; i < n; i++) a[i / 2] = i;
    for (i = 0; i < n; i++) p[i] = q[i];
    for (i = 0; i < n; i++) p[i] = global;
    for (i = 0; i < n; i++) a[i] = inside[i];
    for (i = 0; i < n; i++) rows[i][0] = i;
    for (i = 0; i < n; i++) list->items[i] = i;
    for (i = 0; i < n; i++) { int *r = a + i / 2; *r = i; }
    for (i = 0; i < n; i++) a[i] = work(i);
    for (i = 0; i < n; i++) if (a[i]) break;
    for (i = 0; i < n; i++) if (a[i]) return 1;
    for (i = 0; i < n; i++) { a[i] = t; t = i; }
    for (i = 0; i < n; i++) { if (a[i]) t = i; a[i] = t; }
    for (i = 0; i < n; i++) { u = a[i]; a[i] = u * u; }
    for (i = 0; i < n; i++) { sum += a[i]; a[i] = sum; }
    for (i = 0; i < n; i++) sum += real[i];
    for (i = 0; i < n; i++) { sum += a[i]; sum *= 2; }
    for (i = 0; i < n; i++) n -= a[i];
    for (i = 0; i < n; i++) a[i] = mine;
    for (i = 0; i < n; i++) { static int calls; a[i] = calls++; }
    for (counter = 0; counter < n; counter++) a[counter] = 0;
    for (i = 0; i < n; i++) a[i] = 0;
    while (i--) a[i] = 1;
    return u + sum;
}

void hidden(int n, int *restrict a) {
    int i;
    for (i = 1; i < n; i++) a[i] = PREVIOUS;
}

void member(void) {
    struct { int v[9]; } s = {{1}};
    int *q = s.v;
    for (int i = 1; i < 9; i++) q[i] = s.v[i - 1];
}

void already(int n, int *restrict a) {
    #pragma omp parallel
    for (int i = 0; i < n; i++) a[i] = 0;
    #pragma GCC unroll 2
    for (int i = 0; i < n; i++) a[i] = 0;
    do a[0] = 0; while (0);
}

void shadowed(int n, int *restrict a) {
    int t;
    for (int i = 0; i < n; i++) { t = a[i]; a[i] = t * t; }
    { int t; t = 0; a[1] = t; }
    a[0] = t;
}

int length(const int *v, int j) {
    int i;
    for (i = 0; 0 <= v[i]; i++) {}
    for (i = 0; j < 9; j++) {}
    return i;
}
