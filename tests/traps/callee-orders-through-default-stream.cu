// A callee with no stream shares the default stream with its caller: both move, or neither.
#include "trap.cuh"

void prepare(int* cells) { slow_store<<<1, 1>>>(cells, 1); }

void callee_first(int* cells, cudaStream_t stream) {
  prepare(cells);
  copy_value<<<1, 1>>>(cells + 1, cells);  // wrong: copy_value<<<1, 1, 0, stream>>>(cells + 1, cells);
}

void forward(int* cells) { copy_value<<<1, 1>>>(cells + 1, cells); }
void finish(int* cells) { forward(cells); }

void callee_last(int* cells, cudaStream_t stream) {
  slow_store<<<1, 1>>>(cells, 2);  // wrong: slow_store<<<1, 1, 0, stream>>>(cells, 2);
  finish(cells);
}

struct seeded {
  explicit seeded(int* cells) { slow_store<<<1, 1>>>(cells, 3); }
};

struct job {
  // The member is built before the body, and so before any scope that the body opens.
  job(int* cells, cudaStream_t stream) : seed(cells) {
    copy_value<<<1, 1>>>(cells + 1, cells);  // wrong: copy_value<<<1, 1, 0, stream>>>(cells + 1, cells);
  }
  seeded seed;
};

int main() {
  int* cells = pinned_ints(2);
  callee_first(cells, make_stream(cudaStreamNonBlocking));
  if (final_verdict(cells + 1, 1)) return 1;
  callee_last(cells, make_stream(cudaStreamNonBlocking));
  if (final_verdict(cells + 1, 2)) return 1;
  job(cells, make_stream(cudaStreamNonBlocking));
  return final_verdict(cells + 1, 3);
}
