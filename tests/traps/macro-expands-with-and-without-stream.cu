// One macro body serves a function that forgot its stream and one where `stream` is another's.
#include "trap.cuh"

#define PUBLISH(cells) copy_value<<<1, 1>>>(cells + 1, cells)  // wrong: #define PUBLISH(cells) copy_value<<<1, 1, 0, stream>>>(cells + 1, cells)
#define SEED(cells, value) slow_store<<<1, 1>>>(cells, value)

void with_stream(int* cells, cudaStream_t stream) {
  slow_store<<<1, 1, 0, stream>>>(cells, 1);
  PUBLISH(cells);
}

void with_two_streams(int* cells, cudaStream_t stream, cudaStream_t other) {
  slow_store<<<1, 1, 0, other>>>(cells, 2);
  PUBLISH(cells);
}

void seeds_with_stream(int* cells, cudaStream_t queue) {
  SEED(cells, 3);
  copy_value<<<1, 1>>>(cells + 1, cells);  // wrong: copy_value<<<1, 1, 0, queue>>>(cells + 1, cells);
}

void seeds_without_stream(int* cells) { SEED(cells, 4); }

int main() {
  int* cells = pinned_ints(2);
  with_stream(cells, make_stream(cudaStreamDefault));
  if (final_verdict(cells + 1, 1)) return 1;
  with_two_streams(cells, make_stream(cudaStreamDefault), make_stream(cudaStreamDefault));
  if (final_verdict(cells + 1, 2)) return 1;
  seeds_with_stream(cells, make_stream(cudaStreamNonBlocking));
  if (final_verdict(cells + 1, 3)) return 1;
  seeds_without_stream(cells);
  return final_verdict(cells, 4);
}
