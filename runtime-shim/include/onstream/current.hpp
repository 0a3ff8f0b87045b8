// The stream for code that was handed none. Nothing here calls the CUDA runtime.
#pragma once

#include <onstream/detail/config.hpp>
#include <onstream/error.hpp>
#include <onstream/stream_ref.hpp>

namespace onstream {
namespace detail {

struct scope_frame {
  cudaStream_t handle;
  const scope_frame *enclosing;
};

ONSTREAM_PROCESS_WIDE inline const scope_frame *&innermost_scope() noexcept {
  static thread_local const scope_frame *innermost = nullptr;
  return innermost;
}

/// Null until `set_default_stream`. Accessed through builtins, which spare users <atomic>.
ONSTREAM_PROCESS_WIDE inline cudaStream_t &chosen_default() noexcept {
  static cudaStream_t chosen = nullptr;
  return chosen;
}

/// What `current()` is in a unit whose own default stream is `unit_stream`.
inline stream_ref current_or(cudaStream_t unit_stream) noexcept {
  if (const scope_frame *innermost = innermost_scope())
    return innermost->handle;
  return {__atomic_load_n(&chosen_default(), __ATOMIC_RELAXED), unit_stream};
}

} // namespace detail

inline namespace ONSTREAM_UNIT {

/// The stream of this thread's innermost `scope`; without one, the default stream.
inline stream_ref current() noexcept { return detail::current_or(ONSTREAM_UNIT_STREAM); }

/// Whether the calling unit was built with a per-thread default stream.
inline bool per_thread_default_enabled() noexcept {
  cudaStream_t unit_stream = ONSTREAM_UNIT_STREAM;
  return unit_stream == cudaStreamPerThread;
}

} // namespace ONSTREAM_UNIT

/// Makes a stream `current()` on this thread for as long as it lives. It orders nothing.
class scope {
public:
  explicit scope(stream_ref target) noexcept : frame_{target.get(), detail::innermost_scope()} {
    detail::innermost_scope() = &frame_;
  }
  ~scope() { detail::innermost_scope() = frame_.enclosing; }

  scope(const scope &) = delete;
  scope &operator=(const scope &) = delete;

  // Scopes must end in reverse order, which only the stack guarantees.
  static void *operator new(size_t) = delete;

private:
  detail::scope_frame frame_;
};

enum class default_stream : unsigned char { legacy, per_thread };

/// Chooses what `current()` is outside every scope, in all units however they were built. Call it
/// before any GPU work. Throws `error` if the other stream was chosen before.
inline void set_default_stream(default_stream choice, call_site caller = call_site::here()) {
  cudaStream_t wanted = choice == default_stream::legacy ? cudaStreamLegacy : cudaStreamPerThread;
  cudaStream_t earlier = nullptr;
  if (!__atomic_compare_exchange_n(&detail::chosen_default(), &earlier, wanted, false,
                                   __ATOMIC_RELAXED, __ATOMIC_RELAXED) &&
      earlier != wanted)
    detail::fail_with(error("set_default_stream", "the other stream was already chosen", caller));
}

} // namespace onstream
