// An event and its ownership.
#pragma once

#include <onstream/device.hpp>
#include <onstream/error.hpp>
#include <onstream/stream_ref.hpp>

#include <utility>

namespace onstream {

/// Owns an event. It may be destroyed while streams still wait for it.
class event {
public:
  static event create(device owner, event_kind timing = event_kind::untimed,
                      call_site caller = call_site::here()) {
    const device_scope on_owner{owner, caller};
    cudaEvent_t handle = nullptr;
    throw_on_error(cudaEventCreateWithFlags(&handle, static_cast<unsigned>(timing)), caller);
    return event{handle};
  }

  event(event &&other) noexcept : handle_(other.handle_) { other.handle_ = nullptr; }
  event &operator=(event &&other) noexcept {
    event taken{std::move(other)};
    std::swap(handle_, taken.handle_);
    return *this;
  }
  ~event() {
    if (handle_ != nullptr)
      detail::succeeded(cudaEventDestroy(handle_));
  }

  cudaEvent_t get() const & noexcept { return handle_; }
  cudaEvent_t get() const && = delete;

  /// Marks the work that is now in `producer`.
  void record(stream_ref producer, call_site caller = call_site::here()) const {
    throw_on_error(cudaEventRecord(handle_, producer), caller);
  }

  /// Makes later work in `consumer` wait for the marked work. The host goes on.
  void precede(stream_ref consumer, call_site caller = call_site::here()) const {
    throw_on_error(cudaStreamWaitEvent(consumer, handle_), caller);
  }

  /// Blocks until the marked work has finished.
  void sync(call_site caller = call_site::here()) const {
    throw_on_error(cudaEventSynchronize(handle_), caller);
  }

  /// Both events must be timed, and finished.
  float milliseconds_since(const event &earlier, call_site caller = call_site::here()) const {
    float milliseconds = 0;
    throw_on_error(cudaEventElapsedTime(&milliseconds, earlier.handle_, handle_), caller);
    return milliseconds;
  }

private:
  explicit event(cudaEvent_t handle) noexcept : handle_(handle) {}

  cudaEvent_t handle_;
};

inline event device::create_event(event_kind timing, call_site caller) const {
  return event::create(*this, timing, caller);
}

} // namespace onstream
