void *memmove(void *to, const void *from, size_t size) {
    bcopy(from, to, size);
    return to;
}
