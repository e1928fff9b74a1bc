#include <stdio.h>

void part_2(void) {
#ifdef LOUD
  puts("a"); // loud
#endif
  renewed(3);
}

void part_3(void) {
  renewed(4);
}
