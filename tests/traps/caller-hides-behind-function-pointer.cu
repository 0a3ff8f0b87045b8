// No call names the function, yet its caller feeds it through the default stream.
#include "trap.cuh"

static void publish(int* cells, cudaStream_t stream) {
  store<<<1, 1, 0, stream>>>(cells + 2, 1);
  copy_value<<<1, 1>>>(cells + 1, cells);  // wrong: copy_value<<<1, 1, 0, stream>>>(cells + 1, cells);
}

void (*stages[])(int*, cudaStream_t) = {publish};

int main() {
  int* cells = pinned_ints(3);
  slow_store<<<1, 1>>>(cells, 9);
  stages[0](cells, make_stream(cudaStreamNonBlocking));
  return final_verdict(cells + 1, 9);
}
