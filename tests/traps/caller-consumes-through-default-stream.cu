// The callee has a stream, but the caller picks up its output through the default stream.
#include "trap.cuh"

void produce_for_launch(int* cell, cudaStream_t stream) {
  slow_store<<<1, 1>>>(cell, 9);  // wrong: slow_store<<<1, 1, 0, stream>>>(cell, 9);
}

int by_launch() {
  int* cells = pinned_ints(2);
  produce_for_launch(cells, make_stream(cudaStreamNonBlocking));
  copy_value<<<1, 1>>>(cells + 1, cells);
  return final_verdict(cells + 1, 9);
}

void produce_for_copy(int* cell, cudaStream_t stream) {
  slow_store<<<1, 1>>>(cell, 8);  // wrong: slow_store<<<1, 1, 0, stream>>>(cell, 8);
}

int by_blocking_copy() {
  int* device = device_ints(1);
  produce_for_copy(device, make_stream(cudaStreamNonBlocking));
  int value = 0;
  cudaMemcpy(&value, device, sizeof(int), cudaMemcpyDeviceToHost);
  return verdict(value, 8);
}

void produce_for_wait(int* cell, cudaStream_t stream) {
  slow_store<<<1, 1>>>(cell, 7);  // wrong: slow_store<<<1, 1, 0, stream>>>(cell, 7);
}

int by_waiting() {
  int* cell = pinned_ints(1);
  produce_for_wait(cell, make_stream(cudaStreamNonBlocking));
  cudaStreamSynchronize(0);
  return verdict(*cell, 7);
}

int main() { return by_launch() || by_blocking_copy() || by_waiting(); }
