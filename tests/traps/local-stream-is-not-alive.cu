// The variable is in scope, but holds no stream yet, or none any more.
#include "trap.cuh"

// Makes sure that an uninitialised handle is not null by luck.
void soil_stack() {
  volatile char bytes[4096];
  for (volatile char& byte : bytes) byte = 0x5a;
}

void before_creation(int* cell) {
  cudaStream_t stream;
  store<<<1, 1>>>(cell, 1);  // wrong: store<<<1, 1, 0, stream>>>(cell, 1);
  cudaStreamCreate(&stream);
  store<<<1, 1, 0, stream>>>(cell + 1, 1);
}

void created_in_branch(int* cell, bool overlap) {
  cudaStream_t stream;
  if (overlap) cudaStreamCreate(&stream);
  store<<<1, 1>>>(cell, 2);  // wrong: store<<<1, 1, 0, stream>>>(cell, 2);
  if (overlap) cudaStreamDestroy(stream);
}

void after_destruction(int* cell) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  store<<<1, 1, 0, stream>>>(cell + 1, 1);
  cudaStreamSynchronize(stream);
  cudaStreamDestroy(stream);
  store<<<1, 1>>>(cell, 3);  // wrong: store<<<1, 1, 0, stream>>>(cell, 3);
}

void retire(cudaStream_t stream) { cudaStreamDestroy(stream); }

void destroyed_by_callee(int* cell, cudaStream_t stream) {
  retire(stream);
  store<<<1, 1>>>(cell, 4);  // wrong: store<<<1, 1, 0, stream>>>(cell, 4);
}

int main() {
  int* cells = pinned_ints(2);
  soil_stack();
  before_creation(cells);
  if (final_verdict(cells, 1)) return 1;
  soil_stack();
  created_in_branch(cells, false);
  if (final_verdict(cells, 2)) return 1;
  after_destruction(cells);
  if (final_verdict(cells, 3)) return 1;
  destroyed_by_callee(cells, make_stream(cudaStreamDefault));
  return final_verdict(cells, 4);
}
