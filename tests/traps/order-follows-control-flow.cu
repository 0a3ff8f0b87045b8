// The default-stream work that matters is not the one written just above or below the call.
#include "trap.cuh"

void read_in_loop(int* cells, cudaStream_t stream) {
  copy_value<<<1, 1>>>(cells + 1, cells);  // wrong: copy_value<<<1, 1, 0, stream>>>(cells + 1, cells);
  cudaDeviceSynchronize();
}

int previous_round() {
  int* cells = pinned_ints(2);
  for (int round = 1; round <= 2; ++round) {
    read_in_loop(cells, make_stream(cudaStreamNonBlocking));
    slow_store<<<1, 1>>>(cells, round);
  }
  return final_verdict(cells + 1, 1);
}

void return_early(int* cell, bool hurry, cudaStream_t stream) {
  slow_store<<<1, 1>>>(cell, 2);  // wrong: slow_store<<<1, 1, 0, stream>>>(cell, 2);
  if (hurry) return;
  cudaDeviceSynchronize();
}

int skipped_wait() {
  int* cells = pinned_ints(2);
  return_early(cells, true, make_stream(cudaStreamNonBlocking));
  copy_value<<<1, 1>>>(cells + 1, cells);
  return final_verdict(cells + 1, 2);
}

void give_up(bool hurry) {
  if (hurry) throw 0;
}

void throw_early(int* cell, bool hurry, cudaStream_t stream) {
  slow_store<<<1, 1>>>(cell, 3);  // wrong: slow_store<<<1, 1, 0, stream>>>(cell, 3);
  give_up(hurry);
  cudaDeviceSynchronize();
}

int handler_consumes() {
  int* cells = pinned_ints(2);
  try {
    throw_early(cells, true, make_stream(cudaStreamNonBlocking));
  } catch (int) {
    copy_value<<<1, 1>>>(cells + 1, cells);
  }
  return final_verdict(cells + 1, 3);
}

struct flusher {
  int* cells;
  ~flusher() { copy_value<<<1, 1>>>(cells + 1, cells); }
};

void before_destructor(int* cell, cudaStream_t stream) {
  slow_store<<<1, 1>>>(cell, 4);  // wrong: slow_store<<<1, 1, 0, stream>>>(cell, 4);
}

int destructor_consumes() {
  int* cells = pinned_ints(2);
  {
    flusher at_exit{cells};
    before_destructor(cells, make_stream(cudaStreamNonBlocking));
  }
  return final_verdict(cells + 1, 4);
}

int main() { return previous_round() || skipped_wait() || handler_consumes() || destructor_consumes(); }
