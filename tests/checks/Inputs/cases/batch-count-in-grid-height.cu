// The batch size goes into the grid's y extent, so the launch fails above 65535 items.
#include <cuda_runtime.h>

__global__ void centreByHeight(float* items, const float* means) {
  items[size_t{blockIdx.y} * 128 + threadIdx.x] -= means[blockIdx.y];
}

__global__ void centreByWidth(float* items, const float* means) {
  items[size_t{blockIdx.x} * 128 + threadIdx.x] -= means[blockIdx.x];
}

void centre(float* items, const float* means, int batchSize, cudaStream_t stream) {
  centreByHeight<<<dim3(1, batchSize), 128, 0, stream>>>(items, means); // expect: cuda-launch-dimensions none
}

// The unbounded size moves to x, which has room for it.
void centreFixed(float* items, const float* means, int batchSize, cudaStream_t stream) {
  centreByWidth<<<dim3(batchSize, 1), 128, 0, stream>>>(items, means);
}

bool centreChecked(float* items, const float* means, int batchSize, cudaStream_t stream) {
  if (batchSize < 1 || batchSize > 65535) return false;
  centreByHeight<<<dim3(1, batchSize), 128, 0, stream>>>(items, means);
  return true;
}

void centreLargestAllowed(float* items, const float* means, cudaStream_t stream) {
  centreByHeight<<<dim3(1, 65535), 128, 0, stream>>>(items, means);
}

__global__ void brighten(float* image, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) image[static_cast<size_t>(y) * width + x] += 1.f;
}

// The usual tiling of an image: the height is divided by the tile's.
void brightenAll(float* image, int width, int height, cudaStream_t stream) {
  brighten<<<dim3((width + 15) / 16, (height + 15) / 16), dim3(16, 16), 0, stream>>>(image, width, height);
}
