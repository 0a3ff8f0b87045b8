// To these callees a null stream is no stream but a request: finish before returning.
#include "trap.cuh"

void fill(int* cell, int value, cudaStream_t stream = 0) {
  slow_store<<<1, 1, 0, stream>>>(cell, value);
  if (!stream) cudaDeviceSynchronize();
}

void fill_through_wrapper(int* cell, cudaStream_t stream = nullptr) { fill(cell, 3, stream); }

int left_out(int* cell) {
  fill(cell, 1);  // wrong: fill(cell, 1, cudaStreamLegacy);
  return *cell;
}

int spelled_out(int* cell, cudaStream_t stream) {
  fill(cell, 2, nullptr);  // wrong: fill(cell, 2, stream);
  return *cell;
}

int passed_on(int* cell) {
  fill_through_wrapper(cell);  // wrong: fill_through_wrapper(cell, cudaStreamLegacy);
  return *cell;
}

int main() {
  int* cell = pinned_ints(1);
  return verdict(left_out(cell), 1) || verdict(spelled_out(cell, make_stream(cudaStreamDefault)), 2) ||
         verdict(passed_on(cell), 3);
}
