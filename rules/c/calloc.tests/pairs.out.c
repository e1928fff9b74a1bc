void *pairs(size_t size, struct node *node) {
    char *plain = calloc(1, size);
    node = (struct node *)calloc(1, sizeof *node);
    if (node == NULL)
        return NULL;
    node->name = calloc(1, size);
    return node;
}
