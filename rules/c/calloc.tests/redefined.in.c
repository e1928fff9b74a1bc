#include <stdlib.h>
#include <string.h>
#define malloc pool_allocate

void *allocate(size_t size) {
    void *block = malloc(size);
    memset(block, 0, size);
    return block;
}
