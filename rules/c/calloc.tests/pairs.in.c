void *pairs(size_t size, struct node *node) {
    char *plain = malloc(size);
    memset(plain, 0, size);
    node = (struct node *)malloc(sizeof *node);
    if (node == NULL)
        return NULL;
    memset(node, 0, sizeof *node);
    node->name = malloc(size);
    if (node->name) memset(node->name, 0, size);
    return node;
}
