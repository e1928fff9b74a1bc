#include "bases.hpp"

int step();

struct Solver : Missing, public lib::Generic<double> {
  void run() {
    int status_2 = step();
  }
};
