// Thrust's vector waits when it is built and when it dies, and the code around it has noticed.
#include <thrust/device_vector.h>
#include "naive_vector.cuh"
#include "trap.cuh"

__global__ void slow_copy(int* out, const int* in) {
  stall(50);
  *out = *in + 1;
}

int host_reads_after_constructor(int* cell) {
  slow_store<<<1, 1>>>(cell, 1);
  thrust::device_vector<int> scratch(8);  // wrong: naive_vector<int> scratch(8, cudaStreamLegacy);
  return verdict(*cell, 1);
}

int host_reads_after_destructor(int* cell) {
  *cell = 0;
  {
    thrust::device_vector<int> zeros(8);  // wrong: naive_vector<int> zeros(8, cudaStreamLegacy);
    slow_copy<<<1, 1>>>(cell, zeros.data().get());
  }
  return verdict(*cell, 1);
}

// Made first, since compute-sanitizer applies a host wait only to streams that exist by then.
const cudaStream_t early_stream = make_stream(cudaStreamNonBlocking);

void overwrite_elsewhere(int* device, int* cell) {
  const cudaStream_t side = early_stream;
  store<<<1, 1, 0, side>>>(device, 3);
  cudaDeviceSynchronize();
  copy_value<<<1, 1, 0, side>>>(cell, device);
}

int fill_precedes_other_stream(int* cell) {
  slow_store<<<1, 1>>>(cell, 0);
  thrust::device_vector<int> values(8);  // wrong: naive_vector<int> values(8, cudaStreamLegacy);
  overwrite_elsewhere(thrust::raw_pointer_cast(values.data()), cell);
  return final_verdict(cell, 3);
}

void read_elsewhere(int* cell, const int* device) {
  slow_copy<<<1, 1, 0, early_stream>>>(cell, device);
}

int memory_is_reused_under_other_stream(int* cell) {
  {
    thrust::device_vector<int> zeros(8);  // wrong: naive_vector<int> zeros(8, cudaStreamLegacy);
    cudaDeviceSynchronize();
    read_elsewhere(cell, zeros.data().get());
  }
  naive_vector<int> next_tenant(8, cudaStreamLegacy, 0x5a);
  thrust::device_vector<int> other_tenant(8, 77);
  return final_verdict(cell, 1);
}

int outlives_its_stream(int* cell) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  {
    thrust::device_vector<int> zeros(8);  // wrong: naive_vector<int> zeros(8, stream);
    copy_value<<<1, 1, 0, stream>>>(cell, zeros.data().get());
    cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
  }
  return verdict(cudaGetLastError(), cudaSuccess) || verdict(*cell, 0);
}

thrust::device_vector<int> make_table(cudaStream_t stream) {
  thrust::device_vector<int> table(8);
  store<<<1, 1, 0, stream>>>(table.data().get(), 6);
  cudaStreamSynchronize(stream);
  return table;
}

int returned_past_its_stream() {
  const cudaStream_t stream = make_stream(cudaStreamDefault);
  thrust::device_vector<int> table = make_table(stream);
  cudaStreamDestroy(stream);
  table.push_back(1);
  return verdict(table[0] + table[8], 7);
}

int main() {
  int* cell = pinned_ints(1);
  naive_vector<int> warm_pool(8, cudaStreamLegacy);  // Growing the pool could wait, too.
  return host_reads_after_constructor(cell) || host_reads_after_destructor(cell) ||
         fill_precedes_other_stream(cell) || memory_is_reused_under_other_stream(cell) ||
         outlives_its_stream(cell) || returned_past_its_stream();
}
