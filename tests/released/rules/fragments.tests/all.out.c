#include <string.h>
#include <bsd/string.h>

extern long ticks;

int run(char *source, double x, int *queue) {
    char name[16];
    long count = 1;
    strlcpy(name, source, sizeof(name)); /* Bounded. */
    strcat(source, name);
    x = (x + 1) * (x + 1) + pow(3, 2);
    second(2);
    first(1);
    push_reversed(3, 2, 1);
    visit(x, 20);
    visit(count, 20);
    ticks++;
    x = 0 * 0 + count;
    while (legacy_flag) count = count++ + count++;
    assert(!!(count < 3));
    queue = allocate();
    if (!lock(queue)) return -1;
    if (count) return 1;
    unlock(queue);
    release(queue);
    return 0;
}
