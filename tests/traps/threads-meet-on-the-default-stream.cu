// Joining a thread does not wait for its kernels: the default stream is all that orders them.
#include <pthread.h>
#include <cstdlib>
#include <thread>
#include "trap.cuh"

int* global_cells;
__device__ int device_cell;

__global__ void slow_seed(int value) {
  stall(50);
  device_cell = value;
}

void* seed_argument(void* cells) {
  slow_store<<<1, 1>>>(static_cast<int*>(cells), 1);
  return nullptr;
}

void seed_global(int value) { slow_store<<<1, 1>>>(global_cells, value); }

// It is given only a number, and leaves nothing unfinished, but its input is another thread's.
void check_symbol(int wanted) {
  int value = 0;
  cudaMemcpyFromSymbol(&value, device_cell, sizeof value);
  if (value != wanted) std::abort();
}

int main() {
  int* cells = global_cells = pinned_ints(2);
  pthread_t worker;
  pthread_create(&worker, nullptr, seed_argument, cells);
  pthread_join(worker, nullptr);
  std::thread([cells] { copy_value<<<1, 1>>>(cells + 1, cells); }).join();
  if (final_verdict(cells + 1, 1)) return 1;

  std::thread(seed_global, 2).join();
  copy_value<<<1, 1>>>(cells + 1, cells);
  if (final_verdict(cells + 1, 2)) return 1;

  slow_seed<<<1, 1>>>(3);
  std::thread(check_symbol, 3).join();
  return 0;
}
