// Kernels with 32-bit indices: the input for measuring what widening them costs.
// Prints each kernel's name, and the least microseconds that it took.
#include <algorithm>
#include <cstdio>

constexpr int Width = 4099;

__global__ void saxpy(float* y, const float* x, size_t count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) y[i] += 2.f * x[i];
}

__global__ void stridedSaxpy(float* y, const float* x, int count) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) y[i] += 2.f * x[i];
}

__global__ void stridedSum(float* total, const float* x, int count) {
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) sum += x[i];
  if (sum > 0) atomicAdd(total, sum);
}

__global__ void stridedRows(float* y, const float* x, int count, int width) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    y[i] += x[i / width] * x[i % width];
}

template <class Launch> void measure(const char* name, Launch launch) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  float least = 1e9f;
  for (int round = 0; round < 200; ++round) {
    float milliseconds = 0;
    cudaEventRecord(start);
    launch();
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&milliseconds, start, stop);
    least = std::min(least, milliseconds);
  }
  std::printf("%s %.1f\n", name, least * 1000);
}

int main() {
  const int count = 1 << 26;
  float *x, *y;
  cudaMalloc(&x, count * sizeof(float));
  cudaMalloc(&y, count * sizeof(float));
  cudaMemset(x, 0, count * sizeof(float));
  cudaMemset(y, 0, count * sizeof(float));
  measure("saxpy", [=] { saxpy<<<count / 256, 256>>>(y, x, count); });
  measure("strided-saxpy", [=] { stridedSaxpy<<<4096, 256>>>(y, x, count); });
  measure("strided-sum", [=] { stridedSum<<<4096, 256>>>(y, x, count); });
  measure("strided-rows", [=] { stridedRows<<<4096, 256>>>(y, x, count, Width); });
  return cudaDeviceSynchronize() != cudaSuccess;
}
