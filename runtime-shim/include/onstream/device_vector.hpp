// A replacement for thrust::device_vector that works on a stream and draws on a pool.
#pragma once

#include <onstream/copy.hpp>
#include <onstream/current.hpp>
#include <onstream/detail/config.hpp>
#include <onstream/detail/elements.hpp>
#include <onstream/detail/storage.hpp>
#include <onstream/placement.hpp>
#include <onstream/policy.hpp>
#include <onstream/reference.hpp>
#include <onstream/stream_ref.hpp>

#include <thrust/device_vector.h>
#include <thrust/equal.h>
#include <thrust/host_vector.h>

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>
#include <vector>

// A const result makes `target = vector` a copy, which keeps pointers into `target` valid as
// Thrust's assignment does. Clang would choose the move assignment even so, and then reject it.
#ifdef __clang__
#define ONSTREAM_COPIED
#else
#define ONSTREAM_COPIED const
#endif

namespace onstream {

/// Operations are enqueued on the vector's stream. Only those that touch host memory wait for it.
struct ordered {
  using storage = detail::ordered_storage;
};

/// Operations have finished when they return, and releasing memory waits for the whole device.
struct blocking {
  using storage = detail::blocking_storage;
};

/// Leaves new elements uninitialised.
struct no_init_t {
  explicit no_init_t() = default;
};
inline constexpr no_init_t no_init{};

template <class Element, class Flavour = ordered> class device_vector;

namespace detail {

struct vector_comparison;

template <class Element, class Flavour>
std::true_type names_ours(const device_vector<Element, Flavour> *);
std::false_type names_ours(...);

template <class Element, class Allocator>
std::true_type names_theirs(const std::vector<Element, Allocator> *);
template <class Element, class Allocator>
std::true_type names_theirs(const thrust::detail::vector_base<Element, Allocator> *);
std::false_type names_theirs(...);

/// A device_vector of either flavour, or a class derived from one.
template <class Vector>
inline constexpr bool is_our_vector = decltype(names_ours(std::declval<Vector *>()))::value;

/// A std::vector, or any of Thrust's.
template <class Vector>
inline constexpr bool is_their_vector = decltype(names_theirs(std::declval<Vector *>()))::value;

template <class Vector>
inline constexpr bool is_vector = is_our_vector<Vector> || is_their_vector<Vector>;

template <class Iterator>
using if_iterator = typename std::iterator_traits<Iterator>::iterator_category;

template <class Iterator>
inline constexpr bool is_random_access =
    std::is_convertible_v<typename thrust::iterator_traversal<Iterator>::type,
                          thrust::random_access_traversal_tag>;

} // namespace detail

/// Has the interface of thrust::device_vector. Each constructor also takes a stream, last. A vector
/// given one does all its work there; one given none uses `current()` at each operation.
template <class Element, class Flavour> class device_vector {
  using original = thrust::device_vector<Element>;
  using storage = typename Flavour::storage;

public:
  using value_type = Element;
  using size_type = typename original::size_type;
  using difference_type = typename original::difference_type;
  using allocator_type = typename original::allocator_type;
  using pointer = typename original::pointer;
  using const_pointer = typename original::const_pointer;
  using iterator = typename original::iterator;
  using const_iterator = typename original::const_iterator;
  using reverse_iterator = typename original::reverse_iterator;
  using const_reverse_iterator = typename original::const_reverse_iterator;
  using reference = onstream::reference<Element>;
  using const_reference = onstream::reference<const Element>;

  device_vector(detail::unit_default unit = {ONSTREAM_UNIT_STREAM}) noexcept : where_(unit) {}
  explicit device_vector(placement where) noexcept : where_(where) {}

  explicit device_vector(size_type item_count, placement where = {}) : device_vector(where) {
    resize(item_count);
  }

  /// Outbids the next constructor where a stream converts to an element, such as `bool`.
  template <class Stream, detail::require<std::is_convertible_v<Stream, stream_ref> &&
                                          std::is_convertible_v<Stream, Element> &&
                                          !std::is_same_v<std::decay_t<Stream>, Element>> = 0>
  explicit device_vector(size_type item_count, Stream &&given,
                         detail::unit_default unit = {ONSTREAM_UNIT_STREAM})
      : device_vector(item_count, placement{std::forward<Stream>(given), unit}) {}

  explicit device_vector(size_type item_count, const value_type &filler, placement where = {})
      : device_vector(where) {
    resize(item_count, filler);
  }

  explicit device_vector(size_type item_count, no_init_t tag, placement where = {})
      : device_vector(where) {
    resize(item_count, tag);
  }

  explicit device_vector(size_type item_count, placement where, no_init_t tag)
      : device_vector(item_count, tag, where) {}

  template <class Input, class = detail::if_iterator<Input>>
  device_vector(Input first, Input last, placement where = {}) : device_vector(where) {
    assign(first, last);
  }

  device_vector(std::initializer_list<Element> items, placement where = {})
      : device_vector(items.begin(), items.end(), where) {}

  /// From any vector: a standard one, one of Thrust's, or one of another element type or flavour.
  template <class Vector, detail::require<detail::is_vector<Vector>> = 0>
  device_vector(const Vector &other, placement where) : device_vector(where) {
    copy_from(other);
  }

  template <class Vector, detail::require<detail::is_their_vector<Vector>> = 0>
  device_vector(const Vector &other, detail::unit_default unit = {ONSTREAM_UNIT_STREAM})
      : device_vector(other, placement{unit}) {}

  /// A copy takes the stream and resource of its source.
  device_vector(const device_vector &other) : device_vector(other, other.where_) {}

  template <class OtherElement, class OtherFlavour>
  device_vector(const device_vector<OtherElement, OtherFlavour> &other)
      : device_vector(other, other.where_) {}

  device_vector(device_vector &&other) noexcept : where_(other.where_) { swap_memory(other); }

  device_vector(device_vector &&other, placement where) : device_vector(where) {
    other.hand_to(stream());
    swap_memory(other);
  }

  ~device_vector() { release(); }

  device_vector &operator=(const device_vector &other) {
    if (this != std::addressof(other))
      copy_from(other);
    return *this;
  }

  template <class OtherElement, class OtherFlavour>
  device_vector &operator=(const device_vector<OtherElement, OtherFlavour> &other) {
    copy_from(other);
    return *this;
  }

  template <class Vector, detail::require<detail::is_their_vector<Vector>> = 0>
  device_vector &operator=(const Vector &other) {
    copy_from(other);
    return *this;
  }

  /// Keeps the stream that this vector was given. An ordered one without takes that of `other`.
  device_vector &operator=(device_vector &&other) {
    if (this == std::addressof(other))
      return *this;
    release();
    if (std::is_same_v<Flavour, ordered> && !where_.has_stream() && other.where_.has_stream())
      where_ = other.where_;
    swap_memory(other);
    return *this;
  }

  device_vector &operator=(std::initializer_list<Element> items) {
    assign(items.begin(), items.end());
    return *this;
  }

  template <class OtherElement, class Allocator>
  operator ONSTREAM_COPIED thrust::host_vector<OtherElement, Allocator>() const {
    if constexpr (std::is_default_constructible_v<OtherElement>) {
      thrust::host_vector<OtherElement, Allocator> copied(size_);
      copy_to(copied.begin());
      return copied;
    } else {
      thrust::host_vector<OtherElement, Allocator> copied;
      copied.reserve(size_);
      copy_to(std::back_inserter(copied));
      return copied;
    }
  }

  template <class OtherElement, class Allocator>
  operator ONSTREAM_COPIED thrust::device_vector<OtherElement, Allocator>() const {
    // Thrust's vector is filled on the default stream, so this one's work has to finish first.
    if (!empty())
      work([](stream_ref queue) { queue.sync(); });
    return thrust::device_vector<OtherElement, Allocator>(memory(), memory() + size_);
  }

  /// The stream that the next operation will use.
  stream_ref stream() const noexcept { return where_.stream(); }
  allocator_type get_allocator() const { return {}; }

  ONSTREAM_HOST_DEVICE size_type size() const noexcept { return size_; }
  ONSTREAM_HOST_DEVICE bool empty() const noexcept { return size_ == 0; }
  size_type capacity() const noexcept {
    return storage_ ? storage_->byte_count() / sizeof(Element) : 0;
  }
  size_type max_size() const noexcept { return SIZE_MAX / sizeof(Element); }

  pointer data() { return lent(); }
  const_pointer data() const { return lent(); }

  iterator begin() { return iterator{data()}; }
  iterator end() { return begin() + size_; }
  const_iterator begin() const { return const_iterator{data()}; }
  const_iterator end() const { return begin() + size_; }
  const_iterator cbegin() const { return begin(); }
  const_iterator cend() const { return end(); }
  reverse_iterator rbegin() { return reverse_iterator{end()}; }
  reverse_iterator rend() { return reverse_iterator{begin()}; }
  const_reverse_iterator rbegin() const { return const_reverse_iterator{end()}; }
  const_reverse_iterator rend() const { return const_reverse_iterator{begin()}; }
  const_reverse_iterator crbegin() const { return rbegin(); }
  const_reverse_iterator crend() const { return rend(); }

  friend iterator begin(device_vector &vector) { return vector.begin(); }
  friend iterator end(device_vector &vector) { return vector.end(); }
  friend const_iterator begin(const device_vector &vector) { return vector.begin(); }
  friend const_iterator end(const device_vector &vector) { return vector.end(); }

  reference operator[](size_type position) { return element_at(position); }
  const_reference operator[](size_type position) const { return element_at(position); }
  reference front() { return (*this)[0]; }
  reference back() { return (*this)[size_ - 1]; }
  const_reference front() const { return (*this)[0]; }
  const_reference back() const { return (*this)[size_ - 1]; }

  void reserve(size_type item_count) {
    if (item_count > capacity())
      reallocate(item_count, size_, 0, leave_uninitialised);
  }

  void shrink_to_fit() {
    if (empty())
      release();
    else if (size_ < capacity())
      reallocate(size_, size_, 0, leave_uninitialised);
  }

  void resize(size_type new_size) { resize_with(new_size, detail::value_initialize<Element>); }
  void resize(size_type new_size, const value_type &filler) {
    resize_with(new_size, copies_of(filler));
  }
  void resize(size_type new_size, no_init_t /*tag*/) {
    static_assert(std::is_trivially_destructible_v<Element>,
                  "no_init would leave a destructor to run on raw memory");
    resize_with(new_size, leave_uninitialised);
  }

  void clear() { truncate(0); }
  void pop_back() { truncate(size_ - 1); }
  void push_back(const value_type &item) { insert_with(size_, 1, copies_of(item)); }

  void assign(size_type item_count, const value_type &filler) {
    clear();
    if (item_count > capacity())
      reallocate(item_count, 0, item_count, copies_of(filler));
    else
      resize(item_count, filler);
  }

  template <class Input, class = detail::if_iterator<Input>> void assign(Input first, Input last) {
    if constexpr (detail::is_random_access<Input>) {
      const auto item_count = static_cast<size_type>(last - first);
      if (item_count > capacity()) {
        // The range may be a view of the old elements, so they go last.
        device_vector replacement{where_};
        replacement.reallocate(std::max(item_count, 2 * capacity()), 0, item_count,
                               range_at(first));
        swap_memory(replacement);
        return;
      }
      const size_type kept = std::min(item_count, size_);
      if (kept != 0)
        work([&](stream_ref queue) { detail::assign_range(first, kept, memory(), queue); });
      resize_with(item_count, range_at(first + kept));
    } else {
      copy_from(thrust::host_vector<Element>(first, last));
    }
  }

  iterator insert(const_iterator position, const value_type &item) {
    return insert(position, 1, item);
  }

  iterator insert(const_iterator position, size_type item_count, const value_type &filler) {
    return insert_with(index_of(position), item_count, copies_of(filler));
  }

  template <class Input, class = detail::if_iterator<Input>>
  iterator insert(const_iterator position, Input first, Input last) {
    if constexpr (detail::is_random_access<Input>) {
      return insert_with(index_of(position), static_cast<size_type>(last - first), range_at(first));
    } else {
      const thrust::host_vector<Element> staged(first, last);
      return insert(position, staged.begin(), staged.end());
    }
  }

  iterator erase(const_iterator position) { return erase(position, position + 1); }

  iterator erase(const_iterator first, const_iterator last) {
    const size_type gap = index_of(first);
    const size_type tail = index_of(last);
    if (gap != tail && tail != size_) {
      work([&](stream_ref queue) {
        const auto moved = copy_of_tail(tail, queue);
        detail::assign_range(moved.memory(), moved.size(), memory() + gap, queue);
      });
    }
    truncate(size_ - (tail - gap));
    return iterator{memory() + gap};
  }

  /// Exchanges the elements. Each vector keeps its stream.
  void swap(device_vector &other) noexcept { swap_memory(other); }
  friend void swap(device_vector &lhs, device_vector &rhs) noexcept { lhs.swap(rhs); }

private:
  template <class, class> friend class device_vector;
  friend struct detail::vector_comparison;

  pointer memory() const noexcept {
    return pointer{storage_ ? static_cast<Element *>(storage_->memory()) : nullptr};
  }

  pointer lent() const {
    if (storage_)
      storage_->lend(stream());
    return memory();
  }

  reference element_at(size_type position) const {
    if (storage_)
      storage_->begin_work(stream());
    return {memory()[position], stream()};
  }

  size_type index_of(const_iterator position) const {
    return static_cast<size_type>(position - const_iterator{memory()});
  }

  void swap_memory(device_vector &other) noexcept {
    std::swap(storage_, other.storage_);
    std::swap(size_, other.size_);
  }

  /// Runs `enqueue(stream())` as one operation on memory that exists.
  template <class Enqueue> void work(Enqueue enqueue) const {
    const stream_ref queue = stream();
    storage_->begin_work(queue);
    enqueue(queue);
    storage_->end_work(queue);
  }

  /// Makes later work in `reader` follow the work on these elements.
  void hand_to(stream_ref reader) const {
    if (!storage_)
      return;
    storage_->begin_work(stream());
    detail::order(stream(), reader);
  }

  /// Runs `read()`, which enqueues work on `reader`, between earlier and later work on these
  /// elements.
  template <class Read> void read_from(stream_ref reader, Read read) const {
    hand_to(reader);
    read(const_pointer{memory()});
    if (storage_)
      detail::order(reader, stream());
  }

  template <class Vector> void copy_from(const Vector &other) {
    if constexpr (detail::is_our_vector<Vector>)
      other.read_from(stream(), [&](auto first) { assign(first, first + other.size()); });
    else
      assign(other.begin(), other.end());
  }

  template <class Output> void copy_to(Output out) const {
    if (!empty())
      work([&](stream_ref queue) { onstream::copy_n(const_pointer{memory()}, size_, out, queue); });
  }

  // Ways to construct new elements, each called as `construct(out, item_count, queue)`.

  static void leave_uninitialised(pointer /*out*/, size_type /*item_count*/, stream_ref /*queue*/) {
  }

  static auto copies_of(const value_type &filler) {
    return [&filler](pointer out, size_type item_count, stream_ref queue) {
      detail::construct_copies(out, item_count, filler, queue);
    };
  }

  template <class Input> static auto range_at(Input first) {
    return [first](pointer out, size_type item_count, stream_ref queue) {
      detail::construct_range(first, item_count, out, queue);
    };
  }

  template <class Construct> void resize_with(size_type new_size, Construct construct) {
    if (new_size < size_)
      truncate(new_size);
    else
      insert_with(size_, new_size - size_, construct);
  }

  template <class Construct>
  iterator insert_with(size_type gap, size_type item_count, Construct construct) {
    if (item_count > max_size() - size_)
      throw std::bad_array_new_length();
    if (item_count > capacity() - size_) {
      reallocate(std::max(size_ + item_count, 2 * capacity()), gap, item_count, construct);
    } else if (item_count != 0) {
      work([&](stream_ref queue) {
        const auto moved = copy_of_tail(gap, queue);
        detail::destroy_range(memory() + gap, moved.size(), queue);
        size_ = gap;
        construct(memory() + gap, item_count, queue);
        detail::construct_range(moved.memory(), moved.size(), memory() + gap + item_count, queue);
        size_ = gap + item_count + moved.size();
      });
    }
    return iterator{memory() + gap};
  }

  /// Moves to new memory, with `item_count` new elements at `gap`.
  template <class Construct>
  void reallocate(size_type new_capacity, size_type gap, size_type item_count,
                  Construct construct) {
    if (new_capacity > max_size())
      throw std::bad_array_new_length();
    const stream_ref queue = stream();
    device_vector grown{where_};
    grown.storage_ =
        std::make_unique<storage>(new_capacity * sizeof(Element), queue, where_.resource());
    hand_to(queue);
    detail::construct_range(memory(), gap, grown.memory(), queue);
    if (item_count != 0)
      construct(grown.memory() + gap, item_count, queue);
    detail::construct_range(memory() + gap, size_ - gap, grown.memory() + gap + item_count, queue);
    grown.size_ = size_ + item_count;
    grown.storage_->end_work(queue);
    swap_memory(grown);
  }

  /// Elements cannot be shifted in place, because threads would overtake each other.
  device_vector<Element> copy_of_tail(size_type first, stream_ref queue) const {
    device_vector<Element> tail{placement{queue, where_.resource()}};
    if (first != size_)
      tail.reallocate(size_ - first, 0, size_ - first, range_at(memory() + first));
    return tail;
  }

  void truncate(size_type new_size) {
    if constexpr (!std::is_trivially_destructible_v<Element>) {
      if (new_size != size_)
        work([&](stream_ref queue) {
          detail::destroy_range(memory() + new_size, size_ - new_size, queue);
        });
    }
    size_ = new_size;
  }

  void release() noexcept {
    if (!storage_)
      return;
    try {
      if constexpr (std::is_trivially_destructible_v<Element>)
        storage_->release(stream(), nullptr);
      else
        storage_->release(stream(),
                          [&](stream_ref queue) { detail::destroy_range(memory(), size_, queue); });
    } catch (const std::exception &) {
      // The runtime has shut down, or the device has a fault that the next call will report.
    }
    storage_.reset();
    size_ = 0;
  }

  placement where_;
  std::unique_ptr<storage> storage_;
  size_type size_ = 0;
};

template <class Element> device_vector(size_t, Element, placement = {}) -> device_vector<Element>;

template <class Input, class = detail::if_iterator<Input>>
device_vector(Input, Input, placement = {})
    -> device_vector<typename std::iterator_traits<Input>::value_type>;

template <class Vector, detail::require<detail::is_their_vector<Vector>> = 0>
device_vector(const Vector &, placement = {}) -> device_vector<typename Vector::value_type>;

template <class Element, class Flavour>
device_vector(const device_vector<Element, Flavour> &, placement)
    -> device_vector<Element, Flavour>;

namespace detail {

struct vector_comparison {
  template <class Ours, class Other> static bool equal(const Ours &lhs, const Other &rhs) {
    if (lhs.size() != rhs.size())
      return false;
    if constexpr (is_host_iterator<typename Other::const_iterator>) {
      const thrust::host_vector<typename Ours::value_type> copied = lhs;
      return thrust::equal(copied.begin(), copied.end(), rhs.begin());
    } else {
      const stream_ref queue = lhs.stream();
      lhs.hand_to(queue);
      if constexpr (is_our_vector<Other>) {
        rhs.hand_to(queue);
        return thrust::equal(policy(queue), lhs.memory(), lhs.memory() + lhs.size(), rhs.memory());
      } else {
        return thrust::equal(policy(queue), lhs.memory(), lhs.memory() + lhs.size(), rhs.begin());
      }
    }
  }
};

template <class Lhs, class Rhs>
using if_comparable =
    require<is_vector<Lhs> && is_vector<Rhs> && (is_our_vector<Lhs> || is_our_vector<Rhs>)>;

} // namespace detail

template <class Lhs, class Rhs, detail::if_comparable<Lhs, Rhs> = 0>
bool operator==(const Lhs &lhs, const Rhs &rhs) {
  if constexpr (detail::is_our_vector<Lhs>)
    return detail::vector_comparison::equal(lhs, rhs);
  else
    return detail::vector_comparison::equal(rhs, lhs);
}

template <class Lhs, class Rhs, detail::if_comparable<Lhs, Rhs> = 0>
bool operator!=(const Lhs &lhs, const Rhs &rhs) {
  return !onstream::operator==(lhs, rhs);
}

} // namespace onstream

#undef ONSTREAM_COPIED
