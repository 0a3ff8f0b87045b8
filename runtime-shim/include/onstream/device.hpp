// A GPU, named explicitly.
#pragma once

#include <onstream/detail/config.hpp>
#include <onstream/error.hpp>

namespace onstream {

class event;
class stream;

/// Whether a stream is ordered with the legacy default stream.
enum class stream_kind : unsigned char {
  blocking = cudaStreamDefault,
  non_blocking = cudaStreamNonBlocking
};

/// Whether an event takes the time, which makes it slower.
enum class event_kind : unsigned char {
  untimed = cudaEventDisableTiming,
  timed = cudaEventDefault
};

class device {
public:
  constexpr explicit device(int ordinal) noexcept : ordinal_(ordinal) {}

  /// The device that the runtime uses on this thread.
  static device current(call_site caller = call_site::here()) {
    int ordinal = 0;
    throw_on_error(cudaGetDevice(&ordinal), caller);
    return device{ordinal};
  }

  constexpr int id() const noexcept { return ordinal_; }

  /// Defined in <onstream/stream.hpp>.
  inline stream create_stream(stream_kind ordering = stream_kind::blocking,
                              call_site caller = call_site::here()) const;

  /// Defined in <onstream/event.hpp>.
  inline event create_event(event_kind timing = event_kind::untimed,
                            call_site caller = call_site::here()) const;

  friend constexpr bool operator==(device lhs, device rhs) noexcept { return lhs.id() == rhs.id(); }
  friend constexpr bool operator!=(device lhs, device rhs) noexcept { return !(lhs == rhs); }

private:
  int ordinal_;
};

/// Makes a device current on this thread for as long as it lives.
class device_scope {
public:
  explicit device_scope(device target, call_site caller = call_site::here())
      : previous_(device::current(caller)), switched_(target != previous_) {
    // Selecting a device anew would displace a context that was made through the driver API.
    if (switched_)
      throw_on_error(cudaSetDevice(target.id()), caller);
  }
  ~device_scope() {
    if (switched_)
      detail::succeeded(cudaSetDevice(previous_.id()));
  }

  device_scope(const device_scope &) = delete;
  device_scope &operator=(const device_scope &) = delete;

private:
  device previous_;
  bool switched_;
};

} // namespace onstream
