// A cuBLAS handle that nobody binds works on the default stream.
// flags: -lcublas
#include <cublas_v2.h>
#include "trap.cuh"

void copy_with_own_handle(int* cells, cudaStream_t stream) {
  cublasHandle_t handle;
  cublasCreate(&handle);
  float* values = reinterpret_cast<float*>(cells);
  slow_store<<<1, 1>>>(cells, 1);  // wrong: slow_store<<<1, 1, 0, stream>>>(cells, 1);
  cublasScopy(handle, 1, values, 1, values + 1, 1);
  cublasDestroy(handle);
}

void copy_with_borrowed_handle(int* cells, cublasHandle_t handle, cudaStream_t stream) {
  float* values = reinterpret_cast<float*>(cells);
  slow_store<<<1, 1>>>(cells, 2);  // wrong: slow_store<<<1, 1, 0, stream>>>(cells, 2);
  cublasScopy(handle, 1, values, 1, values + 1, 1);  // wrong: cublasSetStream(handle, stream), cublasScopy(handle, 1, values, 1, values + 1, 1);
}

int download(const int* cells, int* device, cudaStream_t stream) {
  slow_store<<<1, 1>>>(device, *cells);  // wrong: slow_store<<<1, 1, 0, stream>>>(device, *cells);
  int value = 0;
  cublasGetVector(1, sizeof(int), device, 1, &value, 1);
  return value;
}

int main() {
  int* cells = pinned_ints(2);
  copy_with_own_handle(cells, make_stream(cudaStreamNonBlocking));
  if (final_verdict(cells + 1, 1)) return 1;

  cublasHandle_t handle;
  cublasCreate(&handle);
  copy_with_borrowed_handle(cells, handle, make_stream(cudaStreamNonBlocking));
  if (final_verdict(cells + 1, 2)) return 1;

  return verdict(download(cells, device_ints(1), make_stream(cudaStreamNonBlocking)), 2);
}
