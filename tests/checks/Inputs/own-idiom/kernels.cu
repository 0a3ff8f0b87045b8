#include <cstdlib>
#include "engine.h"

#define CHECK(call) do { if ((call) != cudaSuccess) std::abort(); } while (0)

__global__ void clear(int* cells, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x; // expect: cuda-index-overflow
  if (i < count) cells[i] = min(i, count);
}

void fetch(int* host, int* cells) {
  clear<<<1, 1>>>(cells, 1);                                 // expect: cuda-default-stream
  CHECK(cudaMemcpy(host, cells, 4, cudaMemcpyDeviceToHost)); // expect: cuda-default-stream
}

void given(int* cells, engine::Queue queue) {
  clear<<<1, 1, 0, queue.native()>>>(cells, 1);
  clear<<<1, 1>>>(cells, 1); // expect: cuda-default-stream
}

bool tested(int* cells) {
  return cudaMemset(cells, 0, 4) == cudaSuccess; // expect: cuda-default-stream none
}
