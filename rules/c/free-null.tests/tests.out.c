void release(struct list *list, char *name, char **slots) {
    free(name);
    free(list->items); /* owned since append */
    free(slots[1]);
    if (list)
        free(list->label);
}
