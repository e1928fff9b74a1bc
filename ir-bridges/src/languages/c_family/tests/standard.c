typedef unsigned long size_t;
typedef struct node { struct node *next; int key : 4, : 2; union { char c; float f; }; } node, *link;
typedef int T;
enum colour { RED, GREEN = RED + 2, };
static const char *const names[] = { [RED] = "red", [2 ... 3] = "gr" "een" };
long unsigned int (*table[3])(int, char **, ...), count = 0;
void (*on(int number, void (*handler)(int)))(int);
int old(a, b) int a; char *b; { return a + *b; }
int casts(int n, T *p) {
    T *q = p, v[2] = { 1, 2 };
    n * n;
    n = (T)-n + (n)-1 + (T)*p + (n) * 2 + (size_t)&n + (T)(n) + (old)(n, 0);
    n = sizeof(T *) + sizeof n + sizeof(v) / sizeof(v)[0];
    return ((struct node){ .key = 1 }).key ? n++ : --n, !*q;
}
void statements(int n) {
    for (int i = 0, j = n; i < j; i++) continue;
    for (;;) if (n) break; else if (n > 1) goto out; else n <<= 1;
    do n--; while (n);
    switch (n) { case 1: case 2: n = ({ int t = n; t * t; }); default: ; }
out:
    return;
}
