#pragma once

#include <onstream/device.hpp>
#include <onstream/error.hpp>

#include <mutex>
#include <utility>
#include <vector>

namespace onstream {
namespace detail {

/// One `State` for each device, each under its own lock.
template <class State> class per_device {
public:
  per_device() : slots_(device_count()) {}

  /// Returns `action(state)`.
  template <class Action>
  auto with(device owner, Action action) -> decltype(action(std::declval<State &>())) {
    if (static_cast<size_t>(owner.id()) >= slots_.size())
      throw_on_error(cudaErrorInvalidDevice);
    slot &owned = slots_[static_cast<size_t>(owner.id())];
    const std::lock_guard<std::mutex> lock{owned.mutex};
    return action(owned.state);
  }

private:
  struct slot {
    std::mutex mutex;
    State state{};
  };

  static size_t device_count() {
    int found = 0;
    throw_on_error(cudaGetDeviceCount(&found));
    return static_cast<size_t>(found);
  }

  std::vector<slot> slots_;
};

} // namespace detail
} // namespace onstream
