#include "missing.h"

void run(int *known) {
    reset(unknown);
    known = 0;
}
