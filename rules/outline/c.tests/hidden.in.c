#include <assert.h>
#include <stdio.h>
#include "macros.h"
#define DECLARE(name) int name = 0
#define TWO_CALLS() puts("a"); puts("b")
#define MEMBER(name) (point.name + name)
#define ELEMENT_TYPE element

typedef char element;
struct { int x; } point;
int total = 100, included = 100;

int rejected(int x) {
    typedef long element;
    int total = 0, count1 = 0, shown = 0, *alias = &shown;
#pragma rw outline
    ACCUMULATE(1);
#pragma rw outline
    CONCATENATE(count, 1) = 2;
#pragma rw outline
    SHOW(shown);
#pragma rw outline
    LOG("text");
#pragma rw outline
    {
#include "add.inc"
    }
#pragma rw outline
    {
#include "leave.inc"
    }
#pragma rw outline
    DECLARE(declared);
#pragma rw outline
    declared++;
#include "declare.inc"
#pragma rw outline
    included++;
    if (x)
#pragma rw outline
        TWO_CALLS();
    alias = &x;
#pragma rw outline
    total = MEMBER(x);
#pragma rw outline
    total = sizeof(ELEMENT_TYPE);
    return total + count1 + *alias + declared + included;
}

void configured(void) {
#ifdef WIDE
    long value;
#else
    int value;
#endif
#pragma rw outline
    value = 1;
#undef MEMBER
#define MEMBER(name) 0
#pragma rw outline
    total = MEMBER(x);
}

int accepted(int count) {
    int total = 0, values[2] = {1, 2};
#pragma rw outline
    SHOW(count);
#pragma rw outline
    { total++; ACCUMULATE(count); }
#pragma rw outline
    assert(values[0] == 1);
#pragma rw outline
    TWO_CALLS();
    return total;
}

int main(void) {
    printf("%d\n", rejected(0));
    printf("%d\n", accepted(3));
}
