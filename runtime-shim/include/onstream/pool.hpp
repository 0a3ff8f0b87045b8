// The stream-ordered memory pool, one for each device, behind vectors and Thrust's temporaries.
#pragma once

#include <onstream/detail/capture.hpp>
#include <onstream/detail/config.hpp>
#include <onstream/detail/per_device.hpp>
#include <onstream/device.hpp>
#include <onstream/error.hpp>
#include <onstream/stream_ref.hpp>

#include <algorithm>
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

struct pool_state {
  /// Null if the device supports no pools.
  cudaMemPool_t handle = nullptr;
  /// Bytes released and not reused since the shim last waited, and how many that may be.
  size_t unsettled = 0;
  size_t most_unsettled = 0;
};

ONSTREAM_PROCESS_WIDE inline per_device<std::optional<pool_state>> &pools() {
  // Never destroyed, so that static vectors can use it from their destructors.
  static auto *const states = new per_device<std::optional<pool_state>>;
  return *states;
}

/// A pool of the shim's own, which leaves the settings of the device's default pool to the user.
inline pool_state create_pool(device owner) {
  int supported = 0;
  throw_on_error(cudaDeviceGetAttribute(&supported, cudaDevAttrMemoryPoolsSupported, owner.id()));
  if (supported == 0)
    return {};

  const outside_capture permit;
  const device_scope on_owner{owner};
  size_t available = 0;
  size_t installed = 0;
  throw_on_error(cudaMemGetInfo(&available, &installed));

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
  return {pool, 0, installed / 32};
}

/// Returns `action(pool)`, under the pool's lock.
template <class Action> auto with_pool(device owner, Action action) {
  return pools().with(owner, [&](std::optional<pool_state> &pool) {
    if (!pool)
      pool = create_pool(owner);
    return action(*pool);
  });
}

/// Memory of the current device, usable in the order of `queue`.
inline void *pool_allocate(size_t byte_count, stream_ref queue) try {
  cudaMemPool_t handle = with_pool(device::current(), [&](pool_state &pool) {
    pool.unsettled -= std::min(pool.unsettled, byte_count);
    return pool.handle;
  });
  void *memory = nullptr;
  const auto allocate = [&] {
    return handle != nullptr ? cudaMallocFromPoolAsync(&memory, byte_count, handle, queue)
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

/// cudaMalloc can take released memory from a pool only once the host has waited for the release.
/// So the host does wait, whenever enough has gathered to starve it.
inline void pool_deallocate(void *memory, size_t byte_count, stream_ref queue) noexcept try {
  const pool_state released = with_pool(device::current(), [&](pool_state &pool) {
    pool.unsettled += byte_count;
    const pool_state reached = pool;
    if (pool.unsettled > pool.most_unsettled)
      pool.unsettled = 0;
    return reached;
  });
  if (released.handle == nullptr)
    return throw_on_error(cudaFree(memory));
  throw_on_error(cudaFreeAsync(memory, queue));
  if (released.unsettled > released.most_unsettled && !is_capturing(queue)) {
    const outside_capture permit;
    queue.sync();
  }
} catch (const cuda_error &) {
  // The runtime has shut down, or the device has a fault that the next call will report.
}

} // namespace detail

/// The device's pool, made on first use. Null if the device supports none.
inline cudaMemPool_t pool_handle(device owner) {
  return detail::with_pool(owner, [](const detail::pool_state &pool) { return pool.handle; });
}

/// Gives the pool's idle memory back to the driver, all but `bytes_to_keep`. Memory is idle once
/// the host has waited for the stream that released it.
inline void trim_pool(device owner, size_t bytes_to_keep = 0,
                      call_site caller = call_site::here()) {
  if (cudaMemPool_t pool = pool_handle(owner))
    throw_on_error(cudaMemPoolTrimTo(pool, bytes_to_keep), caller);
}

} // namespace onstream
