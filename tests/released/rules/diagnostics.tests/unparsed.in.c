void run(double x) {
    if if pow(x, 2) ? : ;
    x = pow(x, 2);
}
