void release(struct list *list, char *name, char **slots) {
    if (name)
        free(name);
    if (list->items != NULL) {
        free(list->items); /* owned since append */
    }
    if (0 != slots[1]) free(slots[1]);
    if (list)
        if (list->label) free(list->label);
}
