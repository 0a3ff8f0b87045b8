// The stream goes after arguments that were left out, and every argument is evaluated once.
#include "trap.cuh"

__device__ int table[2];

__global__ void report_shared_bytes(int* out) { asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(*out)); }

int shared_memory(cudaStream_t stream) {
  int* cell = pinned_ints(1);
  report_shared_bytes<<<1, 1, 64>>>(cell);  // wrong: report_shared_bytes<<<1, 1, 0, stream>>>(cell);
  return final_verdict(cell, 64);
}

int symbol_offset(cudaStream_t stream) {
  int value = 7, both[2] = {};
  cudaMemcpyToSymbol(table, &value, sizeof value, sizeof(int));  // wrong: cudaMemcpyToSymbolAsync(table, &value, sizeof value, 0, cudaMemcpyHostToDevice, stream);
  cudaMemcpyFromSymbol(both, table, sizeof both);
  return verdict(both[1], 7);
}

void scaled_store(int* cell, int scale = 3, cudaStream_t stream = 0) { store<<<1, 1, 0, stream>>>(cell, scale); }

int skipped_default(cudaStream_t stream) {
  int* cell = pinned_ints(1);
  scaled_store(cell);  // wrong: scaled_store(cell, 0, stream);
  return final_verdict(cell, 3);
}

int error_code(cudaStream_t stream) {
  int value = 0, calls = 0;
  const cudaError_t error = cudaMemcpy(nullptr, &value, (++calls, sizeof value), cudaMemcpyHostToDevice);  // wrong: const cudaError_t error = (cudaMemcpyAsync(nullptr, &value, (++calls, sizeof value), cudaMemcpyHostToDevice, stream), cudaStreamSynchronize(stream));
  return verdict(error, cudaErrorInvalidValue) || verdict(calls, 1);
}

int main() {
  cudaStream_t stream = make_stream(cudaStreamDefault);
  return shared_memory(stream) || symbol_offset(stream) || skipped_default(stream) || error_code(stream);
}
