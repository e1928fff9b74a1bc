static void bzero(int *values, int count) { while (count--) values[count] = 0; }

void update(int *values, char *to, char *from, int (*memcmp)(void)) {
    bzero(values, 4);
    if (bcmp(to, from, 4)) bcopy(next_block(), next_block(), 4);
#ifndef HAVE_MEMMOVE
    bcopy(from, to, 4);
#endif
}
