#define THROW for (;; unwind()) pending =

int fail(int error) {
    if (error) {
        THROW error;
    }
#ifdef SWAPPED
    int first = 1;
#else
#define first 0
#endif
    return first;
}

#ifdef BY_NAME
int load(char *name) {
    int size = 0;
#else
int load(int file) {
    int size = 1;
#endif
    return size;
}
