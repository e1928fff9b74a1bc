#include "bases.hpp"

int step();

struct Solver : lib::Plain {
  void run() {
    int status_1 = step();
  }
};
