#include <alloca.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

struct pair { int first, second; };
static jmp_buf handler;

int rejected(int size, ...) {
    char *buffer;
    const int *numbers;
    struct pair *pair;
    va_list arguments;
#pragma rw outline
    buffer = alloca(size);
#pragma rw outline
    numbers = (int[]){1, 2};
#pragma rw outline
    pair = &(struct pair){3, 4};
#pragma rw outline
    va_start(arguments, size);
#pragma rw outline
    if (setjmp(handler)) puts("again");
#pragma rw outline
    puts(__func__);
    buffer[0] = ({
#pragma rw outline
        size + 1;
    });
    va_end(arguments);
    return buffer[0] + numbers[1] + pair->second;
}

int accepted(int count, ...) {
    struct pair pair;
    int sum = 0;
    va_list arguments;
    va_start(arguments, count);
#pragma rw outline
    pair = (struct pair){1, 2};
#pragma rw outline
    for (int i = 0; i < count; i++) sum += (int[]){10, 20}[i] + va_arg(arguments, int);
    va_end(arguments);
    return sum + pair.second;
}

int main(void) {
    printf("%d\n", rejected(4));
    printf("%d\n", accepted(2, 100, 200));
}
