// The lifetime of elements in device memory. Only copies from the host wait for the stream.
// Elements that are plain bytes need no kernel, and so work in units that a C++ compiler builds.
#pragma once

#include <onstream/copy.hpp>
#include <onstream/detail/thrust_error.hpp>
#include <onstream/policy.hpp>
#include <onstream/stream_ref.hpp>

#include <thrust/copy.h>
#include <thrust/device_ptr.h>
#include <thrust/for_each.h>
#include <thrust/type_traits/is_trivially_relocatable.h>
#include <thrust/uninitialized_copy.h>
#include <thrust/uninitialized_fill.h>

#include <new>
#include <type_traits>

namespace onstream::detail {

// As in Thrust, it is no warning here if an element's members are for the device alone.
struct construct_in_place {
  ONSTREAM_ANY_EXECUTION_SPACE
  template <class Element> ONSTREAM_HOST_DEVICE void operator()(Element &place) const {
    ::new (static_cast<void *>(&place)) Element();
  }
};

struct destroy_in_place {
  ONSTREAM_ANY_EXECUTION_SPACE
  template <class Element> ONSTREAM_HOST_DEVICE void operator()(Element &place) const {
    place.~Element();
  }
};

template <class Element>
void construct_copies(thrust::device_ptr<Element> out, size_t item_count, const Element &original,
                      stream_ref queue) {
  thrust::uninitialized_fill_n(policy_nosync(queue), out, item_count, original);
}

template <class Element>
void value_initialize(thrust::device_ptr<Element> out, size_t item_count, stream_ref queue) {
  if constexpr (std::is_scalar_v<Element> && !std::is_member_pointer_v<Element>)
    throw_as_thrust(cudaMemsetAsync(out.get(), 0, item_count * sizeof(Element), queue),
                    "initialising elements");
  else if constexpr (std::is_trivially_default_constructible_v<Element>)
    construct_copies(out, item_count, Element(), queue);
  else
    thrust::for_each_n(policy_nosync(queue), out, item_count, construct_in_place{});
}

/// Copies over elements that exist.
template <class Input, class Element>
void assign_range(Input first, size_t item_count, thrust::device_ptr<Element> out,
                  stream_ref queue) {
  if (item_count == 0)
    return;
  if constexpr (is_host_iterator<Input>)
    onstream::copy_n(first, item_count, out, queue);
  else if constexpr (thrust::is_indirectly_trivially_relocatable_to<Input, Element *>::value)
    throw_as_thrust(cudaMemcpyAsync(out.get(), thrust::raw_pointer_cast(&*first),
                                    item_count * sizeof(Element), cudaMemcpyDeviceToDevice, queue),
                    "copying elements");
  else
    thrust::copy_n(policy_nosync(queue), first, item_count, out);
}

/// Copies into raw memory. From the host it assigns, as Thrust's vector does.
template <class Input, class Element>
void construct_range(Input first, size_t item_count, thrust::device_ptr<Element> out,
                     stream_ref queue) {
  if constexpr (is_host_iterator<Input> || std::is_trivially_copyable_v<Element>)
    assign_range(first, item_count, out, queue);
  else if (item_count != 0)
    thrust::uninitialized_copy_n(policy_nosync(queue), first, item_count, out);
}

template <class Element>
void destroy_range([[maybe_unused]] thrust::device_ptr<Element> first,
                   [[maybe_unused]] size_t item_count, [[maybe_unused]] stream_ref queue) {
  if constexpr (!std::is_trivially_destructible_v<Element>)
    thrust::for_each_n(policy_nosync(queue), first, item_count, destroy_in_place{});
}

} // namespace onstream::detail
