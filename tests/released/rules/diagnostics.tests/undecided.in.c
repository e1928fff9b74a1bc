#include "missing.h"

void run(int *known) {
    reset(unknown);
    reset(known);
}
