// The callback's work is on the legacy stream by name, where no scope reaches it.
#include "trap.cuh"

void seed(int* cells) { slow_store<<<1, 1, 0, cudaStreamLegacy>>>(cells, 9); }

void publish(int* cells, void (*prepare)(int*), cudaStream_t stream) {
  prepare(cells);
  copy_value<<<1, 1>>>(cells + 1, cells);  // wrong: copy_value<<<1, 1, 0, stream>>>(cells + 1, cells);
}

int main() {
  int* cells = pinned_ints(2);
  publish(cells, seed, make_stream(cudaStreamNonBlocking));
  return final_verdict(cells + 1, 9);
}
