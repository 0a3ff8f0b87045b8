// The stream-ordered memory pool, one for each device, behind vectors and Thrust's temporaries.
#pragma once

#include <onstream/detail/capture.hpp>
#include <onstream/detail/config.hpp>
#include <onstream/detail/per_device.hpp>
#include <onstream/device.hpp>
#include <onstream/error.hpp>
#include <onstream/stream_ref.hpp>

#include <cstdint>
#include <new>
#include <optional>

namespace onstream {

/// The pool could not allocate. Whatever the cause it is a std::bad_alloc, as in Thrust.
class ONSTREAM_PROCESS_WIDE allocation_error : public std::bad_alloc {
public:
  explicit allocation_error(const cuda_error &cause) noexcept : cause_(cause) {}

  const char *what() const noexcept override { return cause_.what(); }
  cudaError_t status() const noexcept { return cause_.status(); }

private:
  cuda_error cause_;
};

namespace detail {

ONSTREAM_PROCESS_WIDE inline per_device<std::optional<cudaMemPool_t>> &pools() {
  // Never destroyed, so that static vectors can use it from their destructors.
  static auto *const handles = new per_device<std::optional<cudaMemPool_t>>;
  return *handles;
}

/// A pool of the shim's own, which leaves the settings of the device's default pool to the user.
inline cudaMemPool_t create_pool(device owner) {
  int supported = 0;
  throw_on_error(cudaDeviceGetAttribute(&supported, cudaDevAttrMemoryPoolsSupported, owner.id()));
  if (supported == 0)
    return nullptr;

  const outside_capture permit;
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = owner.id();
  cudaMemPool_t pool = nullptr;
  throw_on_error(cudaMemPoolCreate(&pool, &properties));

  // By default every synchronisation empties a pool. The driver still takes idle memory back when
  // another allocation in this process needs it.
  std::uint64_t keep_all = UINT64_MAX;
  throw_on_error(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_all));
  // Reusing what a busy stream is yet to free would make this stream wait for that one.
  int never = 0;
  throw_on_error(cudaMemPoolSetAttribute(pool, cudaMemPoolReuseAllowInternalDependencies, &never));
  return pool;
}

} // namespace detail

/// The device's pool, made on first use. Null if the device supports none.
inline cudaMemPool_t pool_handle(device owner) {
  return detail::pools().with(owner, [&](std::optional<cudaMemPool_t> &pool) {
    if (!pool)
      pool = detail::create_pool(owner);
    return *pool;
  });
}

/// Gives the pool's idle memory back to the driver, all but `bytes_to_keep`. Memory is idle once
/// the host has waited for the stream that released it.
inline void trim_pool(device owner, size_t bytes_to_keep = 0,
                      call_site caller = call_site::here()) {
  if (cudaMemPool_t pool = pool_handle(owner))
    throw_on_error(cudaMemPoolTrimTo(pool, bytes_to_keep), caller);
}

namespace detail {

/// Memory of the current device, usable in the order of `queue`.
inline void *pool_allocate(size_t byte_count, stream_ref queue) try {
  void *memory = nullptr;
  cudaMemPool_t pool = pool_handle(device::current());
  const auto allocate = [&] {
    return pool != nullptr ? cudaMallocFromPoolAsync(&memory, byte_count, pool, queue)
                           : cudaMalloc(&memory, byte_count);
  };
  cudaError_t status = allocate();
  if (!succeeded(status) && status == cudaErrorMemoryAllocation && !is_capturing(queue)) {
    // Releases that are queued on other streams may make room.
    throw_on_error(cudaDeviceSynchronize());
    status = allocate();
  }
  throw_on_error(status);
  return memory;
} catch (const cuda_error &cause) {
  throw allocation_error(cause);
}

/// Errors are dropped: they come from a runtime that has shut down, or recur on the next call.
inline void pool_deallocate(void *memory, stream_ref queue) noexcept {
  const cudaError_t status = cudaFreeAsync(memory, queue);
  if (!succeeded(status) && status == cudaErrorNotSupported)
    succeeded(cudaFree(memory));
}

} // namespace detail
} // namespace onstream
