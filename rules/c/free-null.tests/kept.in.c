void release(struct list *list, char *name, char **slots) {
    if (list)
        free(list->items);
    if (name) {
        free(name);
        name = NULL;
    }
    if (name)
        free(name);
    else
        report();
    if (*slots++)
        free(*slots++);
}
