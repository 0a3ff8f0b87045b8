// Each `reports:` comment lists all that an audit must say about its line.
#include <onstream/onstream.hpp>

#include <cublas_v2.h>
#include <cuda.h>
#include <thrust/fill.h>

#include <thread>

__global__ void plain(int *) {}

namespace nested {
template <class Element> __global__ void generic(Element *) {}
} // namespace nested

struct late {
  int *cells = nullptr;
  ~late() {
    cudaMemset(cells, 0, 4); // reports: 1 cudaMemset
  }
};

void stray(int *cells) {
  int host = 0;
  for (int round = 0; round < 3; ++round)
    plain<<<1, 1>>>(cells);                                 // reports: 3 cudaLaunchKernel
  nested::generic<<<1, 1, 0, cudaStreamPerThread>>>(cells); // reports: 1 cudaLaunchKernel
  cudaMemcpy(&host, cells, 4, cudaMemcpyDeviceToHost);      // reports: 1 cudaMemcpy
  cudaMemsetAsync(cells, 0, 4, cudaStreamLegacy);           // reports: 1 cudaMemsetAsync
  cudaStreamSynchronize(nullptr);                           // reports: 1 cudaStreamSynchronize
  cuMemsetD32(reinterpret_cast<CUdeviceptr>(cells), 0, 1);  // reports: 1 cuMemsetD32
  onstream::memset(cells, 0, 4, cudaStreamPerThread);       // reports: 1 cudaMemsetAsync

  const thrust::device_ptr<int> first{cells};
  thrust::fill_n(first, 4, 1); // reports: 1 cudaLaunchKernel, 1 cudaStreamSynchronize
  cudaDeviceSynchronize();
}

void scale(cublasHandle_t handle, float *cells) {
  const float factor = 2;
  cublasSscal(handle, 4, &factor, cells, 1); // reports: 1 cudaLaunchKernel
  cudaDeviceSynchronize();
}

void tidy(int *cells) {
  const onstream::stream own = onstream::device{0}.create_stream();
  const onstream::scope on_own{own};
  plain<<<1, 1, 0, onstream::current()>>>(cells);
  onstream::memset(cells, 0, 4, onstream::current());
  onstream::device_vector<int> ordered{1, 2};
  onstream::device_vector<int, onstream::blocking> blocking = ordered;
  ordered.push_back(blocking[0]);
  thrust::fill(onstream::policy(onstream::current()), blocking.begin(), blocking.end(), 1);
  const thrust::host_vector<int> host = blocking;
}

int main() {
  int *cells = nullptr;
  onstream::throw_on_error(cudaMalloc(&cells, 16));
  static const late at_exit{cells};
  stray(cells);
  std::thread(tidy, cells).join();

  cublasHandle_t handle = nullptr;
  cublasCreate(&handle);
  scale(handle, reinterpret_cast<float *>(cells));
  return cudaDeviceSynchronize();
}
