void run(double x) {
    if if pow(x, 2) ? : ;
    x = x * x;
}
