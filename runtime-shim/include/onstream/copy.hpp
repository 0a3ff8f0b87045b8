// thrust::copy on a stream, between host and device too, where Thrust takes no policy.
#pragma once

#include <onstream/policy.hpp>
#include <onstream/stream_ref.hpp>

#include <thrust/copy.h>
#include <thrust/iterator/iterator_traits.h>

#include <type_traits>

namespace onstream {
namespace detail {

template <class Iterator> using system_of = typename thrust::iterator_system<Iterator>::type;

/// False for iterators that work anywhere, such as counting ones.
template <class Iterator>
inline constexpr bool is_host_iterator =
    std::is_base_of_v<thrust::host_system_tag, system_of<Iterator>>;

template <class Iterator>
inline constexpr bool is_device_iterator =
    std::is_base_of_v<thrust::device_system_tag, system_of<Iterator>>;

/// The system that Thrust picks for one end of a copy, with `queue` if that is the device.
template <class Iterator, class OtherEnd> auto system_for([[maybe_unused]] stream_ref queue) {
  if constexpr (is_device_iterator<Iterator> ||
                !(is_host_iterator<Iterator> || is_host_iterator<OtherEnd>))
    return onstream::policy(queue);
  else
    return thrust::host_system_tag{};
}

} // namespace detail

/// `thrust::copy(first, last, out)` on `queue`. It has finished when it returns.
template <class Input, class Output>
Output copy(Input first, Input last, Output out, stream_ref queue) {
  // thrust::copy is this same call with two streamless systems.
  return thrust::detail::two_system_copy(detail::system_for<Input, Output>(queue),
                                         detail::system_for<Output, Input>(queue), first, last,
                                         out);
}

/// `thrust::copy_n(first, item_count, out)` on `queue`. It has finished when it returns.
template <class Input, class Count, class Output>
Output copy_n(Input first, Count item_count, Output out, stream_ref queue) {
  return thrust::detail::two_system_copy_n(detail::system_for<Input, Output>(queue),
                                           detail::system_for<Output, Input>(queue), first,
                                           item_count, out);
}

} // namespace onstream
