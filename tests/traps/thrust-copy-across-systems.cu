// A copy from host iterators to device iterators takes no device policy.
#include <list>
#include <vector>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include "trap.cuh"

int upload_and_sum(const std::list<int>& values, cudaStream_t stream) {
  thrust::device_vector<int> device(values.size() + 2);
  const std::vector<int> first(1, values.front());
  thrust::copy(std::next(values.begin()), values.end(), device.begin() + 1);
  thrust::copy(first.begin(), first.end(), device.begin());  // wrong: thrust::copy(thrust::cuda::par.on(stream), first.begin(), first.end(), device.begin());
  return thrust::reduce(device.begin(), device.end());
}

int main() {
  cudaStream_t stream = make_stream(cudaStreamDefault);
  upload_and_sum({7, 7, 7, 7, 7}, stream);  // Leaves memory dirty: a new vector still starts at zero.
  return verdict(upload_and_sum({1, 2, 3}, stream), 6);
}
