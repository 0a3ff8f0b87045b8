// Conversions to smaller integers that fail loudly: they throw on the host and trap on the device.
#pragma once

#include <onstream/detail/config.hpp>
#include <onstream/error.hpp>

#include <stdint.h>
#include <type_traits>

namespace onstream {

/// A value that its new type, or a grid, cannot hold.
class ONSTREAM_PROCESS_WIDE narrowing_error : public error {
public:
  using error::error;
};

namespace detail {

template <class Result>
ONSTREAM_HOST_DEVICE Result out_of_range(const char *subject, const char *problem,
                                         call_site caller) {
#ifdef __CUDA_ARCH__
  (void)subject, (void)problem, (void)caller;
  __trap();
  return Result();
#else
  fail_with(narrowing_error(subject, problem, caller));
#endif
}

// Not `< 0`, which draws a warning for unsigned types.
template <class Integer> ONSTREAM_HOST_DEVICE constexpr bool is_negative(Integer number) {
  return !(number > 0) && number != 0;
}

template <class Target, class Source> ONSTREAM_HOST_DEVICE constexpr bool fits_in(Source number) {
  return static_cast<Source>(static_cast<Target>(number)) == number &&
         is_negative(static_cast<Target>(number)) == is_negative(number);
}

ONSTREAM_HOST_DEVICE constexpr unsigned checked_grid(uint64_t block_count, call_site caller) {
  return block_count <= INT32_MAX
             ? static_cast<unsigned>(block_count)
             : out_of_range<unsigned>("grid_for", "more than 2^31 - 1 blocks", caller);
}

ONSTREAM_HOST_DEVICE constexpr uint64_t divide_up(uint64_t dividend, uint64_t divisor) {
  return (dividend / divisor) + (dividend % divisor != 0 ? 1 : 0);
}

} // namespace detail

/// `static_cast<Target>(number)`, where that keeps the value.
template <class Target, class Source>
ONSTREAM_HOST_DEVICE constexpr Target narrow(Source number, call_site caller = call_site::here()) {
  // Unary plus admits unscoped enumerations, and proxies such as an element of a device_vector.
  static_assert(std::is_integral<Target>::value && std::is_integral<decltype(+number)>::value,
                "narrow converts between integers");
  return detail::fits_in<Target>(+number)
             ? static_cast<Target>(number)
             : detail::out_of_range<Target>("narrow", "the value does not fit", caller);
}

/// The number of blocks, along x, that give each item a thread. No items need no blocks.
template <class Count, class BlockSize>
ONSTREAM_HOST_DEVICE constexpr unsigned grid_for(Count item_count, BlockSize threads_in_block,
                                                 call_site caller = call_site::here()) {
  return threads_in_block > 0
             ? detail::checked_grid(detail::divide_up(narrow<uint64_t>(item_count, caller),
                                                      narrow<uint64_t>(threads_in_block, caller)),
                                    caller)
             : detail::out_of_range<unsigned>("grid_for", "a block needs a thread", caller);
}

} // namespace onstream
