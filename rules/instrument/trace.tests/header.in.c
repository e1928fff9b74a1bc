#include "require.h"

int halve(int n) {
    REQUIRE(n % 2 == 0);
    return n / 2;
}
