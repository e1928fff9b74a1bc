#include "bases.hpp"

int step();

struct Solver : Alias {
  void run() {
    int status_2 = step();
  }
};
