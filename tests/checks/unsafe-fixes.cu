// RUN: %verify %s --unsafe
#include <cuda_runtime.h>

__global__ void touch(int* cells) { ++*cells; }
void elsewhere(int* cells);

void moves(int* cells, cudaStream_t stream) {
  elsewhere(cells);
  cudaMemset(cells, 0, 4); // expect: cuda-default-stream unsafe
  touch<<<1, 1>>>(cells);  // expect: cuda-default-stream unsafe
}
// FIXED: onstream::memset(cells, 0, 4, stream);
// FIXED-NEXT: touch<<<1, 1, 0, stream>>>(cells);
// TIDY: #include <onstream/memory.hpp>
// TIDY: onstream::memset(cells, 0, 4, stream);
// TIDY-NEXT: touch<<<1, 1, 0, stream>>>(cells);
