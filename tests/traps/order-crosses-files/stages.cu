// Seen alone, each function looks as if it had only forgotten its stream.
#include "stages.h"
#include "trap.cuh"

void seed(int* cell, int value) { slow_store<<<1, 1>>>(cell, value); }

void publish(int* cells, cudaStream_t stream) {
  store<<<1, 1, 0, stream>>>(cells + 2, 1);
  copy_value<<<1, 1>>>(cells + 1, cells);  // wrong: copy_value<<<1, 1, 0, stream>>>(cells + 1, cells);
}

void produce(int* cell, cudaStream_t stream) {
  slow_store<<<1, 1>>>(cell, 2);  // wrong: slow_store<<<1, 1, 0, stream>>>(cell, 2);
}

void produce_and_fetch(int* cell, int* value, cudaStream_t stream) {
  slow_store<<<1, 1>>>(cell, 3);  // wrong: slow_store<<<1, 1, 0, stream>>>(cell, 3);
  *value = fetch(cell);
}
