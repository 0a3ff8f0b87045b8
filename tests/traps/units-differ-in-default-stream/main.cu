// One unit needs its default stream to wait for blocking streams; the other needs it not to.
#include "trap.cuh"

void raise_flag(int* flag);

void publish(int* cells) {
  copy_value<<<1, 1>>>(cells + 1, cells);  // wrong: copy_value<<<1, 1, 0, cudaStreamPerThread>>>(cells + 1, cells);
}

int main() {
  int* cells = pinned_ints(4);
  slow_store<<<1, 1, 0, make_stream(cudaStreamDefault)>>>(cells, 9);
  publish(cells);
  if (final_verdict(cells + 1, 9)) return 1;
  await_flag<<<1, 1, 0, make_stream(cudaStreamDefault)>>>(cells + 3, cells + 2);
  raise_flag(cells + 2);
  return final_verdict(cells + 3, 1);
}
