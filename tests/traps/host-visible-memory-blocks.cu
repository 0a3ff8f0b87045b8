// Memsets and copies that do not block on device memory do block on pinned and managed memory.
#include "trap.cuh"

int clear(int* cell, int* busy) {
  *cell = 5;
  slow_store<<<1, 1>>>(busy, 0);
  cudaMemset(cell, 0, sizeof(int));  // wrong: cudaMemsetAsync(cell, 0, sizeof(int));
  return *cell;
}

int duplicate(int* cell, int* device) {
  slow_store<<<1, 1>>>(device, 6);
  cudaMemcpy(cell, device, sizeof(int), cudaMemcpyDeviceToDevice);  // wrong: cudaMemcpyAsync(cell, device, sizeof(int), cudaMemcpyDeviceToDevice);
  return *cell;
}

int reuse_source(int* staging, int* device, cudaStream_t stream) {
  slow_store<<<1, 1, 0, stream>>>(device, 0);
  *staging = 7;
  cudaMemcpy(device, staging, sizeof(int), cudaMemcpyHostToDevice);  // wrong: cudaMemcpyAsync(device, staging, sizeof(int), cudaMemcpyHostToDevice, stream);
  *staging = 0;
  cudaMemcpy(staging, device, sizeof(int), cudaMemcpyDefault);
  return *staging;
}

int main() {
  int* pinned = pinned_ints(1);
  int* device = device_ints(1);
  int* managed = nullptr;
  cudaMallocManaged(&managed, sizeof(int));
  return verdict(clear(pinned, device), 0) || verdict(clear(managed, device), 0) ||
         verdict(duplicate(pinned, device), 6) || verdict(duplicate(managed, device), 6) ||
         verdict(reuse_source(pinned, device, make_stream(cudaStreamDefault)), 7);
}
