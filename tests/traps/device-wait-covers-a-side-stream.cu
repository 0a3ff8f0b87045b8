// The rest of the program can move to one stream, but the wait is also for a callee's own.
#include "trap.cuh"

void prefetch(int* cell) {
  cudaStream_t side;
  cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
  slow_store<<<1, 1, 0, side>>>(cell, 4);
}

int main() {
  int* cells = pinned_ints(2);
  store<<<1, 1>>>(cells, 3);
  prefetch(cells + 1);
  cudaDeviceSynchronize();  // wrong: cudaStreamSynchronize(0);
  return verdict(cells[0] + cells[1], 7);
}
