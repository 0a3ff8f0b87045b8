#pragma once

#include <onstream/current.hpp>
#include <onstream/detail/capture.hpp>
#include <onstream/device.hpp>
#include <onstream/event.hpp>
#include <onstream/stream_ref.hpp>

#include <algorithm>
#include <mutex>
#include <thread>
#include <vector>

namespace onstream::detail {

/// Makes later work in `consumer` follow the work that is now in `producer`.
inline void order(stream_ref producer, stream_ref consumer) {
  if (producer.get() == consumer.get())
    return;
  const bool producer_captured = is_capturing(producer);
  if (producer_captured == is_capturing(consumer)) {
    // The legacy stream refuses events during a capture, whose graph follows it at launch anyway.
    if (producer_captured &&
        (producer.get() == cudaStreamLegacy || consumer.get() == cudaStreamLegacy))
      return;
    const event done = event::create(device::current());
    done.record(producer);
    done.precede(consumer);
  } else if (!producer_captured) {
    // A graph cannot wait for work outside it, so the host does.
    const outside_capture permit;
    producer.sync();
  }
}

/// The streams that have used one allocation. Readers on several threads may share it.
class stream_users {
public:
  /// Makes `next` follow the others, unless it was the latest to come. `own` is the stream that
  /// the allocation's vector works on.
  void enter(stream_ref next, stream_ref own) {
    const user entering{next};
    const std::lock_guard<std::mutex> lock{mutex_};
    if (users_.empty() || !(users_.back() == entering))
      join(entering, own);
  }

  /// Makes `own` follow all the others: one that came earlier may still hold a pointer.
  void enter_last(stream_ref own) {
    const std::lock_guard<std::mutex> lock{mutex_};
    join(user{own}, own);
  }

private:
  /// A handle with what else it takes to name a stream: default streams differ by device, and the
  /// per-thread one by thread.
  struct user {
    explicit user(stream_ref queue)
        : handle(queue), owner(device::current()),
          thread(handle == cudaStreamPerThread ? std::this_thread::get_id() : std::thread::id{}) {}

    bool operator==(const user &other) const noexcept {
      return handle == other.handle && owner == other.owner && thread == other.thread;
    }

    cudaStream_t handle;
    device owner;
    std::thread::id thread;
  };

  /// Whether the handle still names the stream. One whose scope has ended may be destroyed.
  static bool is_reachable(const user &earlier, stream_ref own) {
    bool exists = earlier.handle == own.get() || earlier.handle == cudaStreamLegacy ||
                  earlier.handle == cudaStreamPerThread;
    for (const scope_frame *open = innermost_scope(); open != nullptr; open = open->enclosing)
      exists = exists || open->handle == earlier.handle;
    return exists && earlier == user{earlier.handle};
  }

  void join(const user &next, stream_ref own) {
    // Returns whether `earlier` can be forgotten.
    const auto follow = [&](const user &earlier) {
      if (earlier == next)
        return true;
      if (is_reachable(earlier, own)) {
        order(earlier.handle, next.handle);
        return false;
      }
      if (is_capturing(next.handle))
        return false;
      const device_scope on_owner{earlier.owner};
      throw_on_error(cudaDeviceSynchronize());
      return true;
    };
    users_.erase(std::remove_if(users_.begin(), users_.end(), follow), users_.end());
    users_.push_back(next);
  }

  std::mutex mutex_;
  std::vector<user> users_;
};

} // namespace onstream::detail
