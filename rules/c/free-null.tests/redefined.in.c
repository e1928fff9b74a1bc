#define free(item) ((item)->in_use = 0)

void release(struct item *item) {
    if (item) free(item);
}
