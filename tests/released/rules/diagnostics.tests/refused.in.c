void run(int value, double x) {
    x = pow(x++, 2);
    use(&counter);
    load(value);
    x = pow(x, 2);
}
