int f(int n, unsigned long size)
{
    const int rows = 60 * 60 * 24;
    use(-7 / 2, -7 % 3, 1 - 5, 1 << 4, 12 & 10, 12 | 10, 12 ^ 10);
    use((n + 0) * 1, 1 + (n + 2) - 5, 2 * (3 * n), n - n, rows * 0, -(-n), n + -3);
    for (long i = 0; i < 4 * 8; i++)
        use(i * 1 /* kept */ + (size | 0));
    return n + 1 - 1;
}
