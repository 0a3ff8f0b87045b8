// Each vector looks as if it were overwritten before it is read, or as if zero bytes would do.
#include <thrust/device_vector.h>
#include <thrust/fill.h>
#include <thrust/transform.h>
#include "naive_vector.cuh"
#include "trap.cuh"

void soil_pool() { thrust::device_vector<int> sevens(8, 7); }

struct plus_one {
  __host__ __device__ int operator()(int value) const { return value + 1; }
};

struct is_positive {
  __host__ __device__ bool operator()(int value) const { return value > 0; }
};

int partly_overwritten() {
  thrust::device_vector<int> values(8);  // wrong: naive_vector<int> values(8, cudaStreamLegacy, 0x5a);
  thrust::fill(values.begin(), values.end() - 1, 1);
  return verdict(values.begin()[7], 0);
}

int overwritten_in_place() {
  thrust::device_vector<int> values(8);  // wrong: naive_vector<int> values(8, cudaStreamLegacy, 0x5a);
  thrust::transform(values.begin(), values.end(), values.begin(), plus_one{});
  return verdict(values.begin()[7], 1);
}

int output_is_longer(int count) {
  thrust::device_vector<int> input(count);
  count *= 2;
  thrust::device_vector<int> output(count);  // wrong: naive_vector<int> output(count, cudaStreamLegacy, 0x5a);
  thrust::transform(input.begin(), input.end(), output.begin(), plus_one{});
  return verdict(output.begin()[7], 0);
}

int overwritten_where_selected() {
  thrust::device_vector<int> input(8);
  thrust::device_vector<int> output(8);  // wrong: naive_vector<int> output(8, cudaStreamLegacy, 0x5a);
  thrust::transform_if(input.begin(), input.end(), output.begin(), plus_one{}, is_positive{});
  return verdict(output.begin()[7], 0);
}

int regrown() {
  thrust::device_vector<int> values(8, 7);
  values.resize(2);
  values.resize(8);
  return verdict(values[7], 0);
}

struct weighted {
  int weight = 5;
};

int member_initialiser() {
  thrust::device_vector<weighted> values(8);  // wrong: naive_vector<weighted> values(8, cudaStreamLegacy);
  return verdict(weighted(values.begin()[7]).weight, 5);
}

// Pooled memory has no IPC handle.
int shared_with_another_process() {
  thrust::device_vector<int> values(8);  // wrong: naive_vector<int> values(8, cudaStreamLegacy);
  cudaIpcMemHandle_t handle;
  const cudaError_t plain_memory = cudaIpcGetMemHandle(&handle, device_ints(8));
  return verdict(cudaIpcGetMemHandle(&handle, values.data().get()), plain_memory);
}

int main() {
  soil_pool();
  if (partly_overwritten()) return 1;
  soil_pool();
  if (overwritten_in_place()) return 1;
  soil_pool();
  if (output_is_longer(4)) return 1;
  soil_pool();
  return overwritten_where_selected() || regrown() || member_initialiser() || shared_with_another_process();
}
