#include "bases.hpp"

int step();

struct Solver : Alias {
  void run() {
    step();
  }
};
