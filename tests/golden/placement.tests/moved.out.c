#include <stdio.h>

void part_1(void) {
  renewed(2);
}

void part(void) {
  renewed(1); /* first */
  // nested
  part_1();
}

void part_2(void);

void part_3(void);

/* Runs it. */
void run(int local) {
  part();
  part_2();
  part_3();
  if (HERE) { use(local); }
#ifdef RARE
  if (HERE) { rare(); }
#endif
} /* run */

static int doubled(int n);

int one(void) { return doubled(1); }

static int doubled(int n) {
  return 2 * n;
}

int two(void) { return doubled(2) + 1; }
