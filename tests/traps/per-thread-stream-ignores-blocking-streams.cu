// A blocking stream is ordered with the legacy stream, but this build does not use that one.
// flags: --default-stream per-thread
#include "trap.cuh"

void publish(int* cells, cudaStream_t stream) {
  copy_value<<<1, 1>>>(cells + 1, cells);  // wrong: copy_value<<<1, 1, 0, stream>>>(cells + 1, cells);
}

void seed(int* cells) { slow_store<<<1, 1, 0, cudaStreamPerThread>>>(cells, 9); }

int main() {
  int* cells = pinned_ints(2);
  cudaStream_t blocking;
  cudaStreamCreate(&blocking);
  seed(cells);
  publish(cells, blocking);
  return final_verdict(cells + 1, 9);
}
