// The optional last argument of device_vector's constructors.
#pragma once

#include <onstream/current.hpp>
#include <onstream/detail/config.hpp>
#include <onstream/resource_ref.hpp>
#include <onstream/stream_ref.hpp>

#include <thrust/device_allocator.h>

#include <type_traits>
#include <utility>

namespace onstream {
namespace detail {

/// As a default argument, the default stream of the calling unit.
struct unit_default {
  cudaStream_t handle;
};

} // namespace detail

/// The stream that a vector works on, and the resource that its memory comes from.
class placement {
public:
  /// No stream of its own: the vector follows `current()`, as it is in the calling unit.
  placement(detail::unit_default unit = {ONSTREAM_UNIT_STREAM}) noexcept : handle_(unit.handle) {}

  /// Thrust's default allocator has no state, so it asks for nothing else.
  template <class Element>
  placement(const thrust::device_allocator<Element> & /*allocator*/,
            detail::unit_default unit = {ONSTREAM_UNIT_STREAM}) noexcept
      : placement(unit) {}

  placement(stream_ref given, resource_ref resource) noexcept
      : handle_(given), has_stream_(true), resource_(resource) {}

  /// A template, because C++ would not convert a stream twice: to stream_ref, and then to this.
  template <class Stream, detail::require<std::is_convertible_v<Stream, stream_ref>> = 0>
  placement(Stream &&given, [[maybe_unused]] detail::unit_default unit = {ONSTREAM_UNIT_STREAM})
      : has_stream_(true) {
    if constexpr (std::is_same_v<std::decay_t<Stream>, stream_ref>)
      handle_ = given;
    else
      handle_ = stream_ref{std::forward<Stream>(given), unit.handle};
  }

  bool has_stream() const noexcept { return has_stream_; }
  resource_ref resource() const noexcept { return resource_; }

  /// The stream for an operation that starts now.
  stream_ref stream() const noexcept {
    return has_stream_ ? stream_ref{handle_} : detail::current_or(handle_);
  }

private:
  cudaStream_t handle_;
  bool has_stream_ = false;
  resource_ref resource_;
};

} // namespace onstream
