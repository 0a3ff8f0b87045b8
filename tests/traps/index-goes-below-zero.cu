// Each index meets a 64-bit bound, and also relies on how 32 bits go below zero.
#include <cstddef>
#include "trap.cuh"

__global__ void halo(int* out, long long count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x - 1;  // wrong: long long i = blockIdx.x * blockDim.x + threadIdx.x - 1;
  if (i < count) out[i + 1] = 1;
}

__global__ void left_neighbour(int* out, std::size_t count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;  // wrong: std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) out[i] = (i - 3) / 2;
}

__global__ void signed_against_unsigned(int* out, std::size_t count, unsigned width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;  // wrong: long long i = (long long)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i] = i - 1 < width ? 3 : 4;
}

__global__ void range_test(int* out, std::size_t count) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;  // wrong: long long i = (long long)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i] = i - 2 < 4 ? 5 : 6;
}

__global__ void ring(int* out, std::size_t count) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;  // wrong: long long i = (long long)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i] = (i - 1) % 8;
}

__global__ void widened_after_wrapping(int* out, std::size_t count) {
  std::size_t previous = blockIdx.x * blockDim.x + threadIdx.x - 1;  // wrong: long long previous = (long long)blockIdx.x * blockDim.x + threadIdx.x - 1;
  if (threadIdx.x == 0) out[0] = previous > 100 ? 8 : 9;
}

__global__ void negative_offset(int* out, std::size_t count, int offset) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  unsigned shift = offset;
  out[i] = i + shift == 0 ? 10 : 11;  // wrong: out[i] = (long long)i + shift == 0 ? 10 : 11;
}

int main() {
  int* out = pinned_ints(8);
  halo<<<1, 8>>>(out, 7);
  if (final_verdict(out, 1)) return 1;
  left_neighbour<<<1, 8>>>(out, 8);
  if (final_verdict(out, -1)) return 1;
  signed_against_unsigned<<<1, 8>>>(out, 8, 4);
  if (final_verdict(out, 4)) return 1;
  range_test<<<1, 8>>>(out, 8);
  if (final_verdict(out, 6)) return 1;
  ring<<<1, 8>>>(out, 8);
  if (final_verdict(out, 7)) return 1;
  widened_after_wrapping<<<1, 8>>>(out, 8);
  if (final_verdict(out, 8)) return 1;
  negative_offset<<<1, 8>>>(out, 8, -2);
  return final_verdict(out + 2, 10);
}
