#define STRINGIFY(code) #code

void release(void *item, void (*free)(void *)) {
    if (item) free(item);
}

const char *describe(void) { return STRINGIFY(if (item) free(item);); }

void release_unless_pooled(void *item) {
    if (item) {
#ifndef POOLED
        free(item);
#endif
    }
}
