// Each index meets a 64-bit bound, and also reaches something that depends on its type.
#include <cstddef>
#include <cstdint>
#include "trap.cuh"

__device__ int tag(int) { return 1; }
__device__ int tag(long) { return -1; }

__global__ void overloaded(int* out, std::size_t count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;  // wrong: long i = (long)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i] = tag(i);
}

template <class T>
__device__ T mix(T key) {
  return key * 2654435761u >> 28;
}

__global__ void deduced(int* out, std::size_t count) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;  // wrong: long i = (long)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i] = mix(i);
}

__global__ void through_auto(int* out, std::size_t count) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;  // wrong: long i = (long)blockIdx.x * blockDim.x + threadIdx.x;
  auto bits = i;
  if (i < count) out[i] = (bits << 30) >> 30;
}

__global__ void complemented(int* out, std::size_t count) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;  // wrong: long i = (long)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i] = ~i >> 28;
}

__global__ void clamped(int* out, std::size_t count) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i] = min(i - 8, 5u);  // wrong: if (i < count) out[i] = min((long)i - 8, 5l);
}

__global__ void seeded(int* out) {
  std::uint64_t seed = (blockIdx.x * blockDim.x + threadIdx.x) * 2654435761u;  // wrong: std::uint64_t seed = (std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x) * 2654435761u;
  out[threadIdx.x] = seed >> 24;
}

__device__ void bump(int& index) { ++index; }

// With only its index widened, this one does not compile.
__global__ void needs_int(int* out, std::size_t count, int limit) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  const int pair[]{i, max(i, limit)};
#if __CUDA_ARCH__ >= 800
  atomicMax(out, __reduce_max_sync(0xff, i));
#endif
  atomicMax(out + 7, pair[1] + pair[0]);
  bump(i);
}

int main() {
  int* out = pinned_ints(8);
  overloaded<<<1, 8>>>(out, 8);
  if (final_verdict(out + 7, 1)) return 1;
  deduced<<<1, 8>>>(out, 8);
  if (final_verdict(out + 7, 7 * 2654435761u >> 28)) return 1;
  through_auto<<<1, 8>>>(out, 8);
  if (final_verdict(out + 7, 3)) return 1;
  complemented<<<1, 8>>>(out, 8);
  if (final_verdict(out + 7, 15)) return 1;
  clamped<<<1, 8>>>(out, 8);
  if (final_verdict(out + 7, 5)) return 1;
  seeded<<<1, 8>>>(out);
  if (final_verdict(out + 7, 7 * 2654435761u >> 24)) return 1;
  needs_int<<<1, 8>>>(out, 8, 100);
  return final_verdict(out + 7, 107);
}
