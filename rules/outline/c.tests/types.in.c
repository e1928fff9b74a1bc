#include <complex.h>
#include <stdio.h>

int length = 2;

static int factorial(int n) {
    int result = 1;
#pragma rw outline
    if (n) result = n * factorial(n - 1);
    return result;
}

int accepted(int callback(int), int *restrict values, int x) {
    int primes[] = {2, 3, 5}, *last = values + 1, sum = 0;
    double complex root = I;
    __auto_type half = 0.5;
    void increment(void) { sum++; }
    extern long labs(long);
#pragma rw outline
    { *last = callback(3); values[1] += sizeof primes + creal(root * root) + 2 * half; callback = 0; }
#pragma rw outline
    { sum += labs(x); int x = 2; sum += x; }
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
