// Host access to one element of device memory, on a stream. Every read and write blocks.
#pragma once

#include <onstream/copy.hpp>
#include <onstream/detail/thrust_error.hpp>
#include <onstream/stream_ref.hpp>

#include <thrust/device_ptr.h>
#include <thrust/device_reference.h>

#include <iosfwd>
#include <memory>
#include <type_traits>

namespace onstream {

/// The value of `p[i]` or `*it`, read on `queue`.
template <class Element>
std::remove_cv_t<Element> load(const thrust::device_reference<Element> &source, stream_ref queue) {
  std::remove_cv_t<Element> loaded;
  onstream::copy_n(&source, 1, std::addressof(loaded), queue);
  return loaded;
}

/// A thrust::device_reference that reads and writes on a stream. Code that takes the base class
/// accepts it, but uses the default stream.
template <class Element> class reference : public thrust::device_reference<Element> {
  using base = thrust::device_reference<Element>;

public:
  using value_type = std::remove_cv_t<Element>;

  reference(const base &target, stream_ref queue) : base(&target), queue_(queue) {}
  reference(const reference &other) : reference(other, other.queue_) {}

  template <class Other, detail::require<std::is_same_v<const Other, Element>> = 0>
  reference(const reference<Other> &other) : reference(other, other.stream()) {}

  stream_ref stream() const noexcept { return queue_; }

  operator value_type() const { return onstream::load(*this, queue_); }

  reference &operator=(const value_type &rhs) {
    onstream::copy_n(std::addressof(rhs), 1, &*this, queue_);
    return *this;
  }

  template <class Other> reference &operator=(const thrust::device_reference<Other> &rhs) {
    if constexpr (std::is_same_v<std::remove_cv_t<Other>, value_type>)
      onstream::copy_n(&rhs, 1, &*this, queue_);
    else
      *this = static_cast<value_type>(onstream::load(rhs, queue_));
    return *this;
  }

  template <class Other> reference &operator=(const reference<Other> &rhs) {
    if (rhs.stream().get() != queue_.get())
      detail::throw_as_thrust(cudaStreamSynchronize(rhs.stream()), "reading an element");
    return *this = static_cast<const thrust::device_reference<Other> &>(rhs);
  }

  reference &operator=(const reference &rhs) { return operator= <Element>(rhs); }

  reference &operator+=(const value_type &rhs) {
    return update([&](value_type &held) { held += rhs; });
  }
  reference &operator-=(const value_type &rhs) {
    return update([&](value_type &held) { held -= rhs; });
  }
  reference &operator*=(const value_type &rhs) {
    return update([&](value_type &held) { held *= rhs; });
  }
  reference &operator/=(const value_type &rhs) {
    return update([&](value_type &held) { held /= rhs; });
  }
  reference &operator%=(const value_type &rhs) {
    return update([&](value_type &held) { held %= rhs; });
  }
  reference &operator<<=(const value_type &rhs) {
    return update([&](value_type &held) { held <<= rhs; });
  }
  reference &operator>>=(const value_type &rhs) {
    return update([&](value_type &held) { held >>= rhs; });
  }
  reference &operator&=(const value_type &rhs) {
    return update([&](value_type &held) { held &= rhs; });
  }
  reference &operator|=(const value_type &rhs) {
    return update([&](value_type &held) { held |= rhs; });
  }
  reference &operator^=(const value_type &rhs) {
    return update([&](value_type &held) { held ^= rhs; });
  }

  reference &operator++() {
    return update([](value_type &held) { ++held; });
  }
  reference &operator--() {
    return update([](value_type &held) { --held; });
  }

  value_type operator++(int) {
    value_type held = *this;
    value_type before = held++;
    *this = held;
    return before;
  }
  value_type operator--(int) {
    value_type held = *this;
    value_type before = held--;
    *this = held;
    return before;
  }

  /// Exchanges the two elements' values.
  void swap(reference other) {
    const value_type held = *this;
    *this = other;
    other = held;
  }
  void swap(const base &other) { swap(reference{other, queue_}); }

  // Not by value, which for lvalues would lose to the generic swap of std or Thrust.
  friend void swap(reference &lhs, reference &rhs) { lhs.swap(rhs); }
  friend void swap(reference &&lhs, reference &&rhs) { lhs.swap(rhs); }

  template <class Char, class Traits>
  friend std::basic_ostream<Char, Traits> &operator<<(std::basic_ostream<Char, Traits> &out,
                                                      const reference &source) {
    return out << onstream::load(source, source.queue_);
  }

private:
  template <class Change> reference &update(Change change) {
    value_type held = *this;
    change(held);
    return *this = held;
  }

  stream_ref queue_;
};

/// `p[i]` or `*it`, to be read and written on `queue`.
template <class Element>
reference<Element> element(const thrust::device_reference<Element> &target, stream_ref queue) {
  return {target, queue};
}

} // namespace onstream
