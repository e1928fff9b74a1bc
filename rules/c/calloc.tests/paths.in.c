void *allocate(size_t size, char *block, char *spare, void (*exit)(int)) {
#ifdef POOLED
    block = spare;
#else
    block = malloc(size);
#endif
    memset(block, 0, size);

    block = malloc(size);
    if (!block) {
        block = spare;
#ifdef STRICT
        return NULL;
#endif
    }
    memset(block, 0, size);

    block = malloc(size);
    if (!block) {
        block = spare;
        exit(1);
    }
    memset(block, 0, size);

    return ({ char *copy = malloc(size); memset(copy, 0, size); });
}
