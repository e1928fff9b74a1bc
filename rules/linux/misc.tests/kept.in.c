#define IS_ODD value & 1

static int table[4];
int count(void) { return sizeof(table) / sizeof(table[0]); }
int test(int value, int other) { return !IS_ODD || (IS_ODD && other); }

#define ARRAY_SIZE(array) (sizeof(array) / sizeof(*(array)))
