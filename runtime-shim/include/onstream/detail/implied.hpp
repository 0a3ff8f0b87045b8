#pragma once

#include <onstream/detail/config.hpp>
#include <onstream/stream_ref.hpp>

namespace onstream {
namespace detail {
inline namespace ONSTREAM_UNIT {

/// Whether a copy or memset that takes no stream already runs on `queue`, and so is its own exact
/// replacement. The per-thread stream is left out because it may be under graph capture.
inline bool is_implied(stream_ref queue) noexcept {
  return queue.get() == cudaStreamLegacy && queue.get() == ONSTREAM_UNIT_STREAM;
}

} // namespace ONSTREAM_UNIT
} // namespace detail
} // namespace onstream
