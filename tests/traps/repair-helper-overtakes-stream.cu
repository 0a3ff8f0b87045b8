// Fails as written: the helper has no stream, so it runs before the work that it should follow.
#include "trap.cuh"

void publish(int* cells) { copy_value<<<1, 1>>>(cells + 1, cells); }

void step(int* cells, cudaStream_t stream) {
  slow_store<<<1, 1, 0, stream>>>(cells, 9);
  publish(cells);  // right: copy_value<<<1, 1, 0, stream>>>(cells + 1, cells);
}

int main() {
  int* cells = pinned_ints(2);
  step(cells, make_stream(cudaStreamNonBlocking));
  return final_verdict(cells + 1, 9);
}
