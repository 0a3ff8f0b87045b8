// The toolkit's macros rename its functions, and no stream waits for the default one.
// RUN: %verify %s --default-stream=per-thread
#include <cuda.h>
#include <cuda_runtime.h>

__global__ void touch(int* cells) { ++*cells; }

void renamed(int* cells, const int* host, CUdeviceptr to) {
  cudaMemcpy(cells, host, 4, cudaMemcpyHostToDevice); // expect: cuda-default-stream
  // FIXED: onstream::memcpy(cells, host, 4, cudaMemcpyHostToDevice, onstream::current());
  cuMemcpyHtoD(to, host, 4); // expect: cuda-default-stream
  // FIXED: onstream::driver::memcpy_htod(to, host, 4, onstream::current());
  cudaMemsetAsync(cells, 0, 4); // expect: cuda-default-stream
  cudaMemcpyPeerAsync(cells, 0, cells, 1, 4); // expect: cuda-default-stream unsafe
}

int main() {
  int* cells = nullptr;
  touch<<<1, 1>>>(cells); // expect: cuda-default-stream
  cudaStream_t blocking;
  cudaStreamCreate(&blocking);
  touch<<<1, 1>>>(cells); // expect: cuda-default-stream unsafe
}
