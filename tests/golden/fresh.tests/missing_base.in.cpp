#include "bases.hpp"

int step();

struct Solver : Missing {
  void run() {
    step();
  }
};
