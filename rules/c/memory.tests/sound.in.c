char *returned(int size) {
    char *buffer;
    if ((buffer = malloc(size)) == NULL) return NULL;
    return buffer + 1;
}
void *tested(int size) {
    char *first = malloc(size), *second;
    if (first == 0) return NULL;
    keep(first);
    second = malloc(size);
    if (WARN_ON(!second)) return NULL;
    return second;
}
void kept(struct node *node, int wanted) {
    char *name = strdup("x"), *spare = NULL;
    node->name = name;
    if (wanted) spare = malloc(1);
    work();
    if (wanted) free(spare);
}
void walks(struct node *node, struct node *next, char **names) {
    for (int i = 0; i < 9; i++) {
        puts(names[i]);
        free(names[i]);
    }
    for (; node; node = next) {
        next = node->next;
        free(node);
        printf("%p\n", node);
    }
    free(names);
    names = malloc(sizeof *names);
    if (!names) abort();
    free(names);
}
