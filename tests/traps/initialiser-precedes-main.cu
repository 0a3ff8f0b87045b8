// A global's initialiser leaves work on the default stream, which main's first launch relies on.
#include "trap.cuh"

int* cells = pinned_ints(2);
int seeded = (slow_store<<<1, 1>>>(cells, 9), 1);

void publish(cudaStream_t stream) {
  copy_value<<<1, 1>>>(cells + 1, cells);  // wrong: copy_value<<<1, 1, 0, stream>>>(cells + 1, cells);
}

int main() {
  publish(make_stream(cudaStreamNonBlocking));
  cudaDeviceSynchronize();
  return verdict(cells[1] * seeded, 9);
}
