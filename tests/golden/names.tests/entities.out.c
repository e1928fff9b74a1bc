static int count;
int chosen(void) {
    show(count);
    int total = 1;
    return total;
}
int other(int count) {
    show(count);
    show(elsewhere);
    return count;
}
