// flags: -Xlinker --wrap=cudaDeviceGetAttribute
// On a device that supports no pools, as the linker here makes it seem, memory is cudaMalloc's.
#include "testing.cuh"

#include <onstream/resource_ref.hpp>

// NOLINTBEGIN(readability-identifier-naming): the linker's names.
extern "C" cudaError_t __real_cudaDeviceGetAttribute(int *answer, cudaDeviceAttr question, int gpu);
extern "C" cudaError_t __wrap_cudaDeviceGetAttribute(int *answer, cudaDeviceAttr question,
                                                     int gpu) {
  const cudaError_t status = __real_cudaDeviceGetAttribute(answer, question, gpu);
  if (question == cudaDevAttrMemoryPoolsSupported)
    *answer = 0;
  return status;
}
// NOLINTEND(readability-identifier-naming)

int main() {
  const onstream::stream own = lone_stream();
  const onstream::resource_ref pool;
  auto *const cell = static_cast<int *>(pool.allocate(sizeof(int), own));
  EXPECT(onstream::pool_handle(onstream::device{0}) == nullptr);
  slow_store(own, cell, 1);
  pool.deallocate(cell, sizeof(int), own);
  EXPECT(is_idle(own));

  cudaPointerAttributes attributes{};
  cudaPointerGetAttributes(&attributes, cell);
  EXPECT(attributes.type == cudaMemoryTypeUnregistered);
  onstream::trim_pool(onstream::device{0});
  return verdict();
}
