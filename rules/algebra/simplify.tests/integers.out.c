int f(int n, unsigned long size)
{
    const int rows = 86400;
    use(-3, -1, -4, 16, 8, 14, 6);
    use(n, n - 2, n * 6, 0, 0, n, n - 3);
    for (long i = 0; i < 32; i++)
        use(i /* kept */ + (size));
    return n;
}
