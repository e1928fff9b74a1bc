int global;
enum { LIMIT };
void f(int in, int *pointer, struct point at) {
    int out, both, taken, array[3], passed[3], measured;
    if (region) {
        int own = in + LIMIT + sizeof measured;
        out = own;
        both += global;
        *pointer = 1;
        at.x = 2;
        array[in] = 3;
        g(&taken, passed);
    }
}
