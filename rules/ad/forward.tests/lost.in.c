#include <stdio.h>

struct holder { double *address; };

static void store_through_member(double value, double *result) {
    struct holder holder = {result};
    *holder.address = value;
}

static void double_untyped(void *address) {
    double *value = address;
    *value *= 2;
}

static long get_bits(double value) {
    union { double real; long bits; } both;
    both.real = value;
    return both.bits;
}

#pragma rw differentiate(in: x, out: y)
void callees(double x, double *y) {
    double stored;
    store_through_member(x, &stored);
    *y = stored + get_bits(x);
    double_untyped(y);
}

#pragma rw differentiate(in: x, out: y)
void statements(double x, double *y, FILE *file) {
    static int call_count;
    double a = x, b = x, again;
    call_count++;
    a = b = a * b;
    y[0] = x ?: a;
    fprintf(file, "%a", x);
    fscanf(file, "%la", &again);
    y[1] = again * call_count;
}

#pragma rw differentiate(in: x, out: y)
void nested(double x, double *y) {
    double get_x(void) { return x; }
    *y = get_x();
}

#pragma rw differentiate(in: x, out: y)
void old_style(x, y) double x, *y; { *y = x; }

#pragma rw differentiate(in: x, out: y)
void accepted(double x, double *y) {
    __auto_type product = 1.5;
    product *= x;
    y[0] = y[1] = product;
}
