#define CLEAN_UP() free(block)
#define EXPECT_SET(p) expect((p) != NULL)
#define FIRST(p) ((p) != NULL ? (p)[0] : 0)

void hidden(void) {
    char *block = malloc(8);
    CLEAN_UP();
}

int compared(char *block, char *other) {
    free(block);
    EXPECT_SET(block);
    free(other);
    return FIRST(other);
}
