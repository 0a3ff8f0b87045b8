// Host staging memory is freed, or leaves scope, while the upload that reads it is still queued.
#include <cuda_runtime.h>
#include <vector>

void describe(char* into, size_t bytes);

void publish(char* device, size_t bytes, cudaStream_t stream) {
  char* staging = nullptr;
  cudaMallocHost(&staging, bytes);
  describe(staging, bytes);
  cudaMemcpyAsync(device, staging, bytes, cudaMemcpyHostToDevice, stream);
  cudaFreeHost(staging); // expect: cuda-stream-hazard
}

cudaError_t publishPadding(char* device, size_t bytes, cudaStream_t stream) {
  std::vector<char> padding(bytes, ' ');
  return cudaMemcpyAsync(device, padding.data(), bytes, cudaMemcpyHostToDevice, stream); // expect: cuda-stream-hazard none
}

void publishFixed(char* device, size_t bytes, cudaStream_t stream) {
  char* staging = nullptr;
  cudaMallocHost(&staging, bytes);
  describe(staging, bytes);
  cudaMemcpyAsync(device, staging, bytes, cudaMemcpyHostToDevice, stream);
  cudaStreamSynchronize(stream);
  cudaFreeHost(staging);
}

cudaError_t publishPaddingFixed(char* device, size_t bytes, cudaStream_t stream) {
  std::vector<char> padding(bytes, ' ');
  cudaMemcpyAsync(device, padding.data(), bytes, cudaMemcpyHostToDevice, stream);
  return cudaStreamSynchronize(stream);
}

// A free queued on the same stream waits its turn.
void publishBlank(char* device, size_t bytes, cudaStream_t stream) {
  char* blank = nullptr;
  cudaMallocAsync(&blank, bytes, stream);
  cudaMemsetAsync(blank, 0, bytes, stream);
  cudaMemcpyAsync(device, blank, bytes, cudaMemcpyDeviceToDevice, stream);
  cudaFreeAsync(blank, stream);
}
