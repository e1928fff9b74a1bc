#include <stdio.h>

/* Runs it. */
void run(int local) {
  if (HERE) {
    old(1); /* first */
    // nested
    if (HERE) {
      old(2);
    }
  }
  if (THERE) {
#ifdef LOUD
    puts("a"); // loud
#endif
    old(3);
  }
  if (THERE) { old(4); }
  if (HERE) { use(local); }
#ifdef RARE
  if (HERE) { rare(); }
#endif
} /* run */

int one(void) { return twice(1); }
int two(void) { return twice(2) + 1; }
