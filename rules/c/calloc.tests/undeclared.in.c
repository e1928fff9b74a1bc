void *malloc(unsigned long);
void *memset(void *, int, unsigned long);

void *allocate(unsigned long size) {
    void *block = malloc(size);
    memset(block, 0, size);
    return block;
}
