// A stream and its ownership.
#pragma once

#include <onstream/device.hpp>
#include <onstream/error.hpp>
#include <onstream/stream_ref.hpp>

#include <utility>

namespace onstream {

/// Owns a stream. Destroying it does not wait for the stream's work.
class stream {
public:
  static stream create(device owner, stream_kind ordering = stream_kind::blocking,
                       call_site caller = call_site::here()) {
    const device_scope on_owner{owner, caller};
    cudaStream_t handle = nullptr;
    throw_on_error(cudaStreamCreateWithFlags(&handle, static_cast<unsigned>(ordering)), caller);
    return stream{handle};
  }

  stream(stream &&other) noexcept : handle_(other.release()) {}
  stream &operator=(stream &&other) noexcept {
    stream taken{std::move(other)};
    std::swap(handle_, taken.handle_);
    return *this;
  }
  ~stream() {
    if (handle_ != nullptr)
      detail::succeeded(cudaStreamDestroy(handle_));
  }

  // A temporary lends no handle: it would be destroyed before the borrower is done.
  cudaStream_t get() const & noexcept { return handle_; }
  cudaStream_t get() const && = delete;
  operator cudaStream_t() const & noexcept { return handle_; }
  operator cudaStream_t() const && = delete;

  /// Hands the stream to the caller, who must destroy it.
  cudaStream_t release() noexcept {
    cudaStream_t released = handle_;
    handle_ = nullptr;
    return released;
  }

  /// Blocks until the stream's work has finished.
  void sync(call_site caller = call_site::here()) const { stream_ref{handle_}.sync(caller); }

private:
  explicit stream(cudaStream_t handle) noexcept : handle_(handle) {}

  cudaStream_t handle_;
};

inline stream device::create_stream(stream_kind ordering, call_site caller) const {
  return stream::create(*this, ordering, caller);
}

} // namespace onstream
