// Callers and callees order their work through the default stream, from other files.
#include "stages.h"
#include "trap.cuh"

int main() {
  int* cells = pinned_ints(3);
  seed(cells, 1);
  relay(cells, make_stream(cudaStreamNonBlocking));
  if (final_verdict(cells + 1, 1)) return 1;

  int* device = device_ints(1);
  produce(device, make_stream(cudaStreamNonBlocking));
  if (verdict(fetch(device), 2)) return 1;

  int value = 0;
  produce_and_fetch(device, &value, make_stream(cudaStreamNonBlocking));
  return verdict(value, 3);
}
