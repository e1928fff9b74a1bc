double f(double x, float narrow, int n)
{
    use(x * 1.0 + 0.0, x - x, x * 0, x / x, x * (3 - 2));
    use(narrow * 1.0, n * 1.0);
    return 1.0 * x;
}
