// A Thrust call looks as if a later one would wait for it, but the later one may not.
#include <thrust/execution_policy.h>
#include <thrust/fill.h>
#include <thrust/for_each.h>
#include "trap.cuh"

struct slow_set {
  int value;
  __device__ void operator()(int& cell) const {
    stall(50);
    cell = value;
  }
};

int before_empty_range(int* cells, int padding, cudaStream_t stream) {
  thrust::for_each(thrust::device, cells, cells + 1, slow_set{1});  // wrong: thrust::for_each(thrust::cuda::par_nosync.on(stream), cells, cells + 1, slow_set{1});
  thrust::fill(thrust::device, cells + 1, cells + 1 + padding, 0);
  return *cells;
}

int before_host_argument(int* cells) {
  thrust::for_each(thrust::device, cells, cells + 1, slow_set{2});  // wrong: thrust::for_each(thrust::cuda::par_nosync, cells, cells + 1, slow_set{2});
  thrust::fill(thrust::device, cells + 1, cells + 2, *cells);
  return cells[1];
}

int before_branch(int* cells, bool pad) {
  thrust::for_each(thrust::device, cells, cells + 1, slow_set{3});  // wrong: thrust::for_each(thrust::cuda::par_nosync, cells, cells + 1, slow_set{3});
  if (pad) thrust::fill(thrust::device, cells + 1, cells + 2, 0);
  return *cells;
}

int before_another_stream(int* cells) {
  thrust::for_each(thrust::device, cells, cells + 1, slow_set{4});  // wrong: thrust::for_each(thrust::cuda::par_nosync, cells, cells + 1, slow_set{4});
  copy_value<<<1, 1, 0, make_stream(cudaStreamNonBlocking)>>>(cells + 1, cells);
  cudaDeviceSynchronize();
  return cells[1];
}

void publish(int* cells, cudaStream_t stream) {
  copy_value<<<1, 1>>>(cells + 1, cells);  // wrong: copy_value<<<1, 1, 0, stream>>>(cells + 1, cells);
}

int empty_range_is_no_wait(int* cells, int padding) {
  slow_store<<<1, 1>>>(cells, 5);
  thrust::fill(thrust::device, cells + 1, cells + 1 + padding, 0);
  publish(cells, make_stream(cudaStreamNonBlocking));
  cudaDeviceSynchronize();
  return cells[1];
}

int main() {
  int* cells = pinned_ints(2);
  return verdict(before_empty_range(cells, 0, make_stream(cudaStreamDefault)), 1) ||
         verdict(before_host_argument(cells), 2) || verdict(before_branch(cells, false), 3) ||
         verdict(before_another_stream(cells), 4) || verdict(empty_range_is_no_wait(cells, 0), 5);
}
