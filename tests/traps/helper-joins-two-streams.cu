// No function that holds a stream touches the default one, yet a helper's launch joins two others.
#include "trap.cuh"

__global__ void add(int* cells) { cells[2] = cells[0] + cells[1]; }

void produce(int* cell, int value) { slow_store<<<1, 1, 0, make_stream(cudaStreamDefault)>>>(cell, value); }

void combine(int* cells) {
  add<<<1, 1>>>(cells);  // wrong: add<<<1, 1, 0, make_stream(cudaStreamDefault)>>>(cells);
}

int main() {
  int* cells = pinned_ints(3);
  produce(cells, 3);
  produce(cells + 1, 4);
  combine(cells);
  return final_verdict(cells + 2, 7);
}
