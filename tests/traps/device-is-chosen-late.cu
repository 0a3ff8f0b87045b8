// A stream belongs to the device that was current when it was made, and ends with its reset.
#include "trap.cuh"

void choose_last_device() {
  int count = 0;
  cudaGetDeviceCount(&count);
  cudaSetDevice(count - 1);
}

int relay(int value) {
  int* cells = pinned_ints(2);
  slow_store<<<1, 1>>>(cells, value);
  copy_value<<<1, 1>>>(cells + 1, cells);
  return final_verdict(cells + 1, value);
}

int relay_and_reset(int value) {
  choose_last_device();
  const int failed = relay(value);
  cudaDeviceReset();
  return failed;
}

int main() {
  int failures = relay(1);
  cudaDeviceReset();
  for (int value = 2; value < 4; ++value) failures += relay_and_reset(value);
  return failures;
}
