double f(double x, float narrow, int n)
{
    use(x, 0.0, 0.0, 1.0, x);
    use(narrow * 1.0, n * 1.0);
    return x;
}
