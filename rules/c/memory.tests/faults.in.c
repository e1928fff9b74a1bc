int leaks(int size) {
    char *buffer = malloc(size);
    if (!buffer) return -1;
    memset(buffer, 1, size);
    if (size > 9) return -2;
    free(buffer);
    return 0;
}
void twice(char *name, int failed) {
    if (failed) free(name);
    free(name);
}
void walks(struct node *node) {
    for (; node; node = node->next)
        free(node);
}
