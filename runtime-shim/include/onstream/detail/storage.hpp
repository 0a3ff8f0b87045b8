// The memory behind a vector. The two kinds differ in when the host waits.
#pragma once

#include <onstream/current.hpp>
#include <onstream/detail/stream_users.hpp>
#include <onstream/detail/thrust_error.hpp>
#include <onstream/device.hpp>
#include <onstream/error.hpp>
#include <onstream/resource_ref.hpp>
#include <onstream/shared_stream.hpp>
#include <onstream/stream_ref.hpp>

#include <type_traits>

namespace onstream::detail {

/// One allocation. Its holder must call `release` exactly once.
class allocation {
public:
  allocation(size_t byte_count, stream_ref queue, resource_ref resource)
      : memory_(resource.allocate(byte_count, queue)), byte_count_(byte_count), resource_(resource),
        owner_(device::current()) {}

  void *memory() const noexcept { return memory_; }
  size_t byte_count() const noexcept { return byte_count_; }

protected:
  bool is_on_current_device() const { return owner_ == device::current(); }

  /// Calls `destroy(queue)`, unless it is null, and frees the memory in the order of `queue`.
  template <class Destroy> void release_on(stream_ref queue, [[maybe_unused]] Destroy destroy) {
    if constexpr (!std::is_null_pointer_v<Destroy>)
      destroy(queue);
    resource_.deallocate(memory_, byte_count_, queue);
  }

  /// Waits for the whole device, as cudaFree does, and touches none of the user's streams.
  template <class Destroy> void release_when_idle(Destroy destroy) {
    const device_scope on_owner{owner_};
    if (std::is_null_pointer_v<Destroy> && resource_.is_pool()) {
      throw_on_error(cudaDeviceSynchronize());
      throw_on_error(cudaFree(memory_));
      return;
    }
    // compute-sanitizer credits the wait only to streams that exist by then.
    const stream_ref queue = shared_stream(owner_);
    throw_on_error(cudaDeviceSynchronize());
    release_on(queue, destroy);
    queue.sync();
  }

private:
  void *memory_;
  size_t byte_count_;
  resource_ref resource_;
  device owner_;
};

/// Memory whose operations have finished when they return.
class blocking_storage : public allocation {
public:
  using allocation::allocation;

  static void lend(stream_ref /*own*/) noexcept {}
  static void begin_work(stream_ref /*own*/) noexcept {}
  static void end_work(stream_ref own) {
    throw_as_thrust(cudaStreamSynchronize(own), "waiting for a vector's stream");
  }

  template <class Destroy> void release(stream_ref /*own*/, Destroy destroy) {
    release_when_idle(destroy);
  }
};

/// Memory whose operations are ordered with those of every stream that is seen to use it: the
/// vector's own, and that of a scope in which the vector is used.
class ordered_storage : public allocation {
public:
  ordered_storage(size_t byte_count, stream_ref queue, resource_ref resource)
      : allocation(byte_count, queue, resource) {
    users_.enter(queue, queue);
  }

  /// Readies the memory for the caller's work through a pointer.
  void lend(stream_ref own) {
    const scope_frame *open = innermost_scope();
    users_.enter(open != nullptr ? stream_ref{open->handle} : own, own);
  }

  void begin_work(stream_ref own) {
    lend(own);
    users_.enter(own, own);
  }

  void end_work(stream_ref own) { lend(own); }

  template <class Destroy> void release(stream_ref own, Destroy destroy) {
    if (!is_on_current_device())
      return release_when_idle(destroy);
    lend(own);
    users_.enter_last(own);
    release_on(own, destroy);
  }

private:
  stream_users users_;
};

} // namespace onstream::detail
