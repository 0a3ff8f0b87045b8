// One more parameter would send a call to another function, or leave a caller without an argument.
#include <algorithm>
#include <memory>
#include "trap.cuh"

void put(int* cell) { slow_store<<<1, 1>>>(cell, 1); }
void put(int* cell, bool twice) { store<<<1, 1>>>(cell, twice ? -2 : -1); }

void scaled(int* cell, int scale = 2) { slow_store<<<1, 1>>>(cell, scale); }

struct seeded {
  seeded(int* cell, int value) { slow_store<<<1, 1>>>(cell, value); }
};

struct relay {
  ~relay() { copy_value<<<1, 1>>>(cells + 1, cells); }
  int* cells;
};

void by_pointer(int* cell) { slow_store<<<1, 1>>>(cell, 4); }

template <class Step> void twice(Step step) {
  step();
  step();
}

int main() {
  int* cells = pinned_ints(2);
  put(cells + 1, false);
  put(cells);
  relay{cells};
  if (final_verdict(cells + 1, 1)) return 1;

  scaled(cells);
  relay{cells};
  if (final_verdict(cells + 1, 2)) return 1;

  std::make_unique<seeded>(cells, 3);
  twice([=] { copy_value<<<1, 1>>>(cells + 1, cells); });
  if (final_verdict(cells + 1, 3)) return 1;

  std::for_each(&cells, &cells + 1, by_pointer);
  copy_value<<<1, 1>>>(cells + 1, cells);
  return final_verdict(cells + 1, 4);
}
