#include "bases.hpp"

int step();

template <class T> void lib::Generic<T>::reset(int) {
  int status_2 = step();
}
