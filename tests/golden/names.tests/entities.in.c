static int count;
int chosen(void) {
    show(count);
    int count = 1;
    return count;
}
int other(int count) {
    show(count);
    show(elsewhere);
    return count;
}
