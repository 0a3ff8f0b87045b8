// RUN: %verify %s
#include <cuda_runtime.h>
#include <cstdlib>

__global__ void touch(int* cells) { ++*cells; }

#define CHECK(call) do { if ((call) != cudaSuccess) std::abort(); } while (0)
#define gpuMemset cudaMemset
#define LAUNCH(kernel, ...) kernel<<<1, 1>>>(__VA_ARGS__)
// FIXED: #define LAUNCH(kernel, ...) kernel<<<1, 1, 0, onstream::current()>>>(__VA_ARGS__)
#define UPLOAD(to, from) CHECK(cudaMemcpy(to, from, sizeof *to, cudaMemcpyHostToDevice))
// FIXED: CHECK(onstream::memcpy(to, from, sizeof *to, cudaMemcpyHostToDevice, onstream::current()))
#define CLEAR(cells) cudaMemsetAsync(cells, 0, 4, NULL)
// FIXED: #define CLEAR(cells) cudaMemsetAsync(cells, 0, 4, stream)
#define EITHER(cells) touch<<<1, 1>>>(cells)
// FIXED: #define EITHER(cells) touch<<<1, 1>>>(cells)
#define CALL(function, cells) function(cells, 0, 4)
#define TESTED(cells, where) if (!where) touch<<<1, 1, 0, where>>>(cells)

void withoutStream(int* cells, const int* host) {
  CHECK(cudaMemset(cells, 0, 4)); // expect: cuda-default-stream
  // FIXED: CHECK(onstream::memset(cells, 0, 4, onstream::current()));
  CHECK(gpuMemset(cells, 0, 4)); // expect: cuda-default-stream
  // FIXED: CHECK(onstream::memset(cells, 0, 4, onstream::current()));
  LAUNCH(touch, cells);         // expect: cuda-default-stream
  LAUNCH(touch, cells + 1);     // expect: cuda-default-stream
  UPLOAD(cells, host);          // expect: cuda-default-stream
  EITHER(cells);                // expect: cuda-default-stream none
  CALL(cudaMemsetAsync, cells); // expect: cuda-default-stream none
  TESTED(cells, 0);             // expect: cuda-default-stream none
}

void first(int* cells, cudaStream_t stream) { CLEAR(cells); }      // expect: cuda-default-stream
void second(int* cells, cudaStream_t stream) { CLEAR(cells + 1); } // expect: cuda-default-stream
void disagrees(int* cells, cudaStream_t stream) { EITHER(cells); } // expect: cuda-default-stream none
// NOTE: no fix: this use of the macro needs a different change
