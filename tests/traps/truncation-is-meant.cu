// These casts drop the high bits on purpose; a checked one, here giving 0, would reject them.
#include <cstddef>
#include "trap.cuh"

template <class To>
__host__ __device__ To checked(std::size_t value) {
  return value <= 0x7fffffff ? static_cast<To>(value) : 0;
}

__global__ void join_halves(int* out, unsigned low, unsigned high) { *out = low + high; }

int halves(int* out, std::size_t offset) {
  join_halves<<<1, 1>>>(out, static_cast<unsigned>(offset), offset >> 32);  // wrong: join_halves<<<1, 1>>>(out, checked<unsigned>(offset), offset >> 32);
  return final_verdict(out, 5 + 3);
}

int sentinel(int* out, std::size_t index) {
  store<<<1, 1>>>(out, static_cast<int>(index));  // wrong: store<<<1, 1>>>(out, checked<int>(index));
  return final_verdict(out, -1);
}

__global__ void bucket(int* out, std::size_t count) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x + 1;
  const std::size_t hash = i * 0x9e3779b97f4a7c15ull;
  if (i <= count) *out = static_cast<unsigned>(hash) % 64;  // wrong: if (i <= count) *out = checked<unsigned>(hash) % 64;
}

int negative_difference(int* out, std::size_t size, std::size_t capacity) {
  store<<<1, 1>>>(out, size - capacity);  // wrong: store<<<1, 1>>>(out, checked<int>(size - capacity));
  return final_verdict(out, -4);
}

int main() {
  int* out = pinned_ints(1);
  bucket<<<1, 1>>>(out, 1);
  return final_verdict(out, 0x15) || halves(out, (3ull << 32) + 5) || sentinel(out, ~std::size_t{0}) ||
         negative_difference(out, 4, 8);
}
