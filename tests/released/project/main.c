#include <buffer.h>
#include <math.h>
#include <stdio.h>

int main(int argument_count, char **arguments) {
    tick();
    tick();
    printf("%s UNFILTERED %d %d %ld %g\n", MODE, PREPROCESSED, __OPTIMIZE__, ticks, cbrt(8.0 * argument_count));
}
