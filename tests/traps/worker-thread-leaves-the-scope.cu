// A scope holds for one thread, and joining a worker does not wait for the work that it launched.
#include <future>
#include <thread>
#include "trap.cuh"

void seed(int* cells, int value) { slow_store<<<1, 1>>>(cells, value); }

void through_thread(int* cells, cudaStream_t stream) {
  std::thread(seed, cells, 1).join();
  copy_value<<<1, 1>>>(cells + 1, cells);  // wrong: copy_value<<<1, 1, 0, stream>>>(cells + 1, cells);
}

void through_async(int* cells, cudaStream_t stream) {
  std::async(std::launch::async, [cells] { seed(cells, 2); }).get();
  copy_value<<<1, 1>>>(cells + 1, cells);  // wrong: copy_value<<<1, 1, 0, stream>>>(cells + 1, cells);
}

int main() {
  int* cells = pinned_ints(2);
  through_thread(cells, make_stream(cudaStreamNonBlocking));
  if (final_verdict(cells + 1, 1)) return 1;
  through_async(cells, make_stream(cudaStreamNonBlocking));
  return final_verdict(cells + 1, 2);
}
