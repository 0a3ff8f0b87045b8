#include "grid.h"

__global__ void touch(int* cells) { ++*cells; }

void advance(int* cells) { touch<<<1, 1>>>(cells); } // expect: cuda-default-stream

void publish(int* cells, cudaStream_t stream) {
  touch<<<1, 1>>>(cells); // expect: cuda-default-stream
}
