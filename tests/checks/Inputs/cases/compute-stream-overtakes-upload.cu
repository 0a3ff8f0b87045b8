// One stream is still filling a buffer when a kernel on a second stream starts to use it.
#include <cuda_runtime.h>

__global__ void square(float* values, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] *= values[i];
}

struct Pipeline {
  cudaStream_t transfer, compute;
  cudaEvent_t arrived;
  float* front;
  float* back;

  void feed(const float* host, int n) {
    cudaMemcpyAsync(front, host, sizeof(float) * n, cudaMemcpyHostToDevice, transfer);
    square<<<(n + 255) / 256, 256, 0, compute>>>(front, n); // expect: cuda-stream-hazard none
  }

  void feedFixed(const float* host, int n) {
    cudaMemcpyAsync(front, host, sizeof(float) * n, cudaMemcpyHostToDevice, transfer);
    cudaDeviceSynchronize();
    square<<<(n + 255) / 256, 256, 0, compute>>>(front, n);
  }

  void feedWithEvent(const float* host, int n) {
    cudaMemcpyAsync(front, host, sizeof(float) * n, cudaMemcpyHostToDevice, transfer);
    cudaEventRecord(arrived, transfer);
    cudaStreamWaitEvent(compute, arrived, 0);
    square<<<(n + 255) / 256, 256, 0, compute>>>(front, n);
  }

  // The two streams touch different buffers.
  void overlap(const float* host, int n) {
    cudaMemcpyAsync(back, host, sizeof(float) * n, cudaMemcpyHostToDevice, transfer);
    square<<<(n + 255) / 256, 256, 0, compute>>>(front, n);
  }
};
