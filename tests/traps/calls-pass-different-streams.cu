// Each function has one blocking stream, but the default stream chains calls given different ones.
#include "trap.cuh"

void produce(int* cells, cudaStream_t stream) { slow_store<<<1, 1, 0, stream>>>(cells, 1); }

void consume(int* cells, cudaStream_t stream) {
  copy_value<<<1, 1>>>(cells + 1, cells);  // wrong: copy_value<<<1, 1, 0, stream>>>(cells + 1, cells);
}

int two_arguments() {
  int* cells = pinned_ints(2);
  cudaStream_t first, second;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  produce(cells, first);
  consume(cells, second);
  return final_verdict(cells + 1, 1);
}

struct stage {
  stage() { cudaStreamCreate(&stream); }
  void fill(int* cells) { slow_store<<<1, 1, 0, stream>>>(cells, 2); }
  void drain(int* cells) {
    copy_value<<<1, 1>>>(cells + 1, cells);  // wrong: copy_value<<<1, 1, 0, stream>>>(cells + 1, cells);
  }
  cudaStream_t stream;
};

int two_objects() {
  int* cells = pinned_ints(2);
  stage first, second;
  first.fill(cells);
  second.drain(cells);
  return final_verdict(cells + 1, 2);
}

void relay(int* cells, int round, cudaStream_t stream) {
  copy_value<<<1, 1>>>(cells + 1, cells);  // wrong: copy_value<<<1, 1, 0, stream>>>(cells + 1, cells);
  slow_store<<<1, 1, 0, stream>>>(cells, round + 3);
}

int one_call_in_a_loop() {
  int* cells = pinned_ints(2);
  for (int round = 0; round < 2; ++round) {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    relay(cells, round, stream);
  }
  return final_verdict(cells + 1, 3);
}

int reassigned() {
  int* cells = pinned_ints(2);
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  slow_store<<<1, 1, 0, stream>>>(cells, 4);
  cudaStreamCreate(&stream);
  copy_value<<<1, 1>>>(cells + 1, cells);  // wrong: copy_value<<<1, 1, 0, stream>>>(cells + 1, cells);
  return final_verdict(cells + 1, 4);
}

cudaStream_t upload_stream;

void upload(int* cells) { slow_store<<<1, 1, 0, upload_stream>>>(cells, 5); }

void upload_and_use(int* cells, cudaStream_t stream) {
  upload(cells);
  copy_value<<<1, 1>>>(cells + 1, cells);  // wrong: copy_value<<<1, 1, 0, stream>>>(cells + 1, cells);
}

int callee_has_its_own() {
  int* cells = pinned_ints(2);
  cudaStreamCreate(&upload_stream);
  upload_and_use(cells, make_stream(cudaStreamDefault));
  return final_verdict(cells + 1, 5);
}

int main() {
  return two_arguments() || two_objects() || one_call_in_a_loop() || reassigned() || callee_has_its_own();
}
