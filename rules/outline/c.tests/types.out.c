#include <complex.h>
#include <stdio.h>

int length = 2;

static int factorial(int n);

static void factorial_part(int n, int *result_ref) {
    int result = *result_ref;
    if (n) result = n * factorial(n - 1);
    *result_ref = result;
}

static int factorial(int n) {
    int result = 1;
    factorial_part(n, &result);
    return result;
}

static void accepted_part(int *last, int (**callback_ref)(int), int *values, int (*primes_ref)[3], double _Complex root, double half) {
    int (*callback)(int) = *callback_ref;
    *last = callback(3); values[1] += sizeof *primes_ref + creal(root * root) + 2 * half; callback = 0;
    *callback_ref = callback;
}

static void accepted_part_1(int *sum_ref, int x) {
    extern long labs(long);
    { *sum_ref += labs(x); int x = 2; *sum_ref += x; }
}

int accepted(int callback(int), int *restrict values, int x) {
    int primes[] = {2, 3, 5}, *last = values + 1, sum = 0;
    double complex root = I;
    __auto_type half = 0.5;
    void increment(void) { sum++; }
    extern long labs(long);
    accepted_part(last, &callback, values, &primes, root, half);
    accepted_part_1(&sum, x);
    increment();
    return sum + *last;
}

int rejected(int n) {
    int global_sized[length], local_sized[n];
    int lanes __attribute__((vector_size(16))) = {0};
    static int counter;
    int get_n(void) { return n; }
    length++;
#pragma rw outline
    counter += sizeof global_sized;
#pragma rw outline
    lanes[1] = 1;
#pragma rw outline
    counter += get_n();
#pragma rw outline
    { static int *address = &counter; ++*address; }
    {
        int n = 9;
#pragma rw outline
        counter += sizeof local_sized;
    }
    return counter + lanes[1];
}

int main(void) {
    int values[2];
    printf("%d %d\n", accepted(factorial, values, -4), rejected(3));
}
