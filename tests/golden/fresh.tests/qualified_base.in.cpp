#include "bases.hpp"

int step();

struct Solver : lib::Plain {
  void run() {
    step();
  }
};
