// Thread indices that cannot overflow.
#pragma once

#include <stdint.h>

namespace onstream {

/// Signed, so that `i - 1 < 0` and countdowns mean what they do with `int`.
using index_t = int64_t;

#ifdef __CUDACC__

/// The calling thread's position in the grid.
__device__ inline index_t thread_index_x() {
  return (index_t{blockIdx.x} * blockDim.x) + threadIdx.x;
}
__device__ inline index_t thread_index_y() {
  return (index_t{blockIdx.y} * blockDim.y) + threadIdx.y;
}
__device__ inline index_t thread_index_z() {
  return (index_t{blockIdx.z} * blockDim.z) + threadIdx.z;
}

/// The number of threads along one side of the grid.
__device__ inline index_t grid_stride_x() { return index_t{gridDim.x} * blockDim.x; }
__device__ inline index_t grid_stride_y() { return index_t{gridDim.y} * blockDim.y; }
__device__ inline index_t grid_stride_z() { return index_t{gridDim.z} * blockDim.z; }

/// The calling thread's share of [0, item_count), along x:
/// `for (index_t i : grid_stride_range(n))`.
class grid_stride_range {
public:
  struct cursor {
    index_t position;

    __device__ index_t operator*() const { return position; }
    __device__ cursor &operator++() {
      position += grid_stride_x();
      return *this;
    }
    // The last step may pass the end rather than land on it.
    __device__ bool operator!=(cursor past_end) const { return position < past_end.position; }
  };

  __device__ explicit grid_stride_range(index_t item_count) : item_count_(item_count) {}

  __device__ static cursor begin() { return {thread_index_x()}; }
  __device__ cursor end() const { return {item_count_}; }

private:
  index_t item_count_;
};

#endif

} // namespace onstream
