#define FAIL() (status = -1)
int global;
int f(int parameter) {
    int unused, hidden = 1, used = 2, status;
    int guard __attribute__((cleanup(release))) = 3;
    FAIL();
    { int hidden = used; return hidden; }
}
