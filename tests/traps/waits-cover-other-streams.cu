// A wait for the device or the legacy stream also covers streams that the function never sees.
#include "trap.cuh"

int after_device_wait(const int* cell, cudaStream_t stream) {
  cudaDeviceSynchronize();  // wrong: cudaStreamSynchronize(stream);
  return *cell;
}

int after_legacy_wait(const int* cell, cudaStream_t stream) {
  cudaStreamSynchronize(0);  // wrong: cudaStreamSynchronize(stream);
  return *cell;
}

int after_free(const int* cell, int* scratch, cudaStream_t stream) {
  cudaFree(scratch);  // wrong: cudaStreamSynchronize(stream);
  return *cell;
}

int main() {
  int* cell = pinned_ints(1);
  int* scratch = device_ints(1);
  cudaStream_t own = make_stream(cudaStreamDefault), other = make_stream(cudaStreamDefault);
  slow_store<<<1, 1, 0, other>>>(cell, 1);
  if (verdict(after_device_wait(cell, own), 1)) return 1;
  slow_store<<<1, 1, 0, other>>>(cell, 2);
  if (verdict(after_legacy_wait(cell, own), 2)) return 1;
  slow_store<<<1, 1, 0, other>>>(cell, 3);
  return verdict(after_free(cell, scratch, own), 3);
}
