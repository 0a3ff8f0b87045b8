// The callee runs on another thread, with nothing but a pragma to say so.
// flags: -Xcompiler -fopenmp
#include <omp.h>
#include "trap.cuh"

void seed(int* cells) { slow_store<<<1, 1>>>(cells, 9); }

void publish(int* cells, cudaStream_t stream) {
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 1) seed(cells);
  copy_value<<<1, 1>>>(cells + 1, cells);  // wrong: copy_value<<<1, 1, 0, stream>>>(cells + 1, cells);
}

int main() {
  int* cells = pinned_ints(2);
  publish(cells, make_stream(cudaStreamNonBlocking));
  return final_verdict(cells + 1, 9);
}
