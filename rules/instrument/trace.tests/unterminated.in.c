#define ADD sum += *next++;

int pair(const int *next) {
    int sum = 0;
    ADD ADD
    return sum;
}
