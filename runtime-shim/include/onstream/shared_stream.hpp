// One stream for each device, for code that needs a stream but has no place to keep one.
#pragma once

#include <onstream/detail/config.hpp>
#include <onstream/detail/per_device.hpp>
#include <onstream/device.hpp>
#include <onstream/error.hpp>
#include <onstream/stream.hpp>
#include <onstream/stream_ref.hpp>

namespace onstream {
namespace detail {

struct shared_stream_state {
  cudaStream_t handle;
  unsigned long long context;
};

ONSTREAM_PROCESS_WIDE inline per_device<shared_stream_state> &shared_streams() {
  // Never destroyed, so that static objects can use it from their destructors.
  static auto *const streams = new per_device<shared_stream_state>;
  return *streams;
}

/// A number that changes when cudaDeviceReset destroys the current device's streams.
inline unsigned long long context_id(call_site caller) {
  void *entry = nullptr;
#if CUDART_VERSION >= 12050
  throw_on_error(cudaGetDriverEntryPointByVersion("cuCtxGetId", &entry, 12000, cudaEnableDefault),
                 caller);
#else
  throw_on_error(cudaGetDriverEntryPoint("cuCtxGetId", &entry, cudaEnableDefault), caller);
#endif
  const auto get_id = reinterpret_cast<int (*)(void *context, unsigned long long *id)>(entry);
  unsigned long long id = 0;
  // There is no context before the thread's first use of the device, nor after a reset.
  if (get_id(nullptr, &id) != 0) {
    throw_on_error(cudaSetDevice(device::current(caller).id()), caller);
    throw_on_error(static_cast<cudaError_t>(get_id(nullptr, &id)), caller);
  }
  return id;
}

} // namespace detail

/// A blocking stream that is made on first use and lasts until the device is reset.
inline stream_ref shared_stream(device owner, call_site caller = call_site::here()) {
  const device_scope on_owner{owner, caller};
  const unsigned long long context = detail::context_id(caller);
  return detail::shared_streams().with(owner, [&](detail::shared_stream_state &shared) {
    if (shared.handle == nullptr || shared.context != context)
      shared = {stream::create(owner, stream_kind::blocking, caller).release(), context};
    return shared.handle;
  });
}

} // namespace onstream
