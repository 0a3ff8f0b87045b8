// Fails as written: the counter turns negative, which ends the loop before the end of the buffer.
#include <cstddef>
#include "trap.cuh"

__global__ void mark(char* bytes, std::size_t count) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += blockDim.x * gridDim.x)  // right: for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += blockDim.x * gridDim.x)
    bytes[i] = 1;
}

int main() {
  const std::size_t count = 2200000000;
  char* bytes = nullptr;
  cudaMalloc(&bytes, count);
  char* last = bytes + count - 1;
  cudaMemset(last, 0, 1);
  mark<<<4096, 256>>>(bytes, count);
  char marked = 0;
  cudaMemcpy(&marked, last, 1, cudaMemcpyDeviceToHost);
  return verdict(marked, 1);
}
