#define LOOSE 1 + 2
#define SAME(v) ((v) + 0)
double n;

void f(double x, unsigned u, char c, volatile int port, int *p, int v[4])
{
    use(x + 0, x * 1, x - x, 0.5 + 0.25, u * 0, sizeof(c + 0), port * 0, p + 0, sizeof(v + 0));
    use(1 / 0, 2147483647 + 1, 1 << 31, 1u - 2, 010 + 1, (int)next() * 0, n * 0);
    int n = 1;
    {
        double n = 2;
        use(n * 0);
    }
}
