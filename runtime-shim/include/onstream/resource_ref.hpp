// Where vectors and policies get their memory.
#pragma once

#include <onstream/pool.hpp>
#include <onstream/stream_ref.hpp>

#include <memory>
#include <type_traits>
#include <utility>

namespace onstream {
namespace detail {

/// The alignment of cudaMalloc, on which kernels with vector loads rely.
inline constexpr size_t allocation_alignment = 256;

// CCCL 3.0 and earlier.
template <class Resource>
auto allocate_from(Resource &resource, size_t byte_count, cudaStream_t queue, int /*preferred*/)
    -> decltype(resource.allocate_async(byte_count, allocation_alignment, queue)) {
  return resource.allocate_async(byte_count, allocation_alignment, queue);
}
template <class Resource>
auto return_to(Resource &resource, void *memory, size_t byte_count, cudaStream_t queue,
               int /*preferred*/)
    -> decltype(resource.deallocate_async(memory, byte_count, allocation_alignment, queue)) {
  return resource.deallocate_async(memory, byte_count, allocation_alignment, queue);
}

// Later versions.
template <class Resource>
auto allocate_from(Resource &resource, size_t byte_count, cudaStream_t queue, long /*fallback*/)
    -> decltype(resource.allocate(queue, byte_count, allocation_alignment)) {
  return resource.allocate(queue, byte_count, allocation_alignment);
}
template <class Resource>
auto return_to(Resource &resource, void *memory, size_t byte_count, cudaStream_t queue,
               long /*fallback*/)
    -> decltype(resource.deallocate(queue, memory, byte_count, allocation_alignment)) {
  return resource.deallocate(queue, memory, byte_count, allocation_alignment);
}

} // namespace detail

/// A view of a stream-ordered memory resource, which must outlive all that it allocates.
class resource_ref {
public:
  /// The shim's pool for the current device.
  resource_ref() = default;

  /// A resource with the stream-ordered interface of <cuda/memory_resource>.
  template <class Resource,
            class = decltype(detail::allocate_from(std::declval<Resource &>(), 0, nullptr, 0))>
  resource_ref(Resource &resource) noexcept
      : resource_(const_cast<std::remove_const_t<Resource> *>(std::addressof(resource))),
        allocate_([](void *self, size_t byte_count, cudaStream_t queue) -> void * {
          return detail::allocate_from(*static_cast<Resource *>(self), byte_count, queue, 0);
        }),
        deallocate_([](void *self, void *memory, size_t byte_count, cudaStream_t queue) {
          detail::return_to(*static_cast<Resource *>(self), memory, byte_count, queue, 0);
        }) {}

  template <class Resource,
            class = decltype(detail::allocate_from(std::declval<Resource &>(), 0, nullptr, 0))>
  resource_ref(const Resource &&) = delete;

  bool is_pool() const noexcept { return resource_ == nullptr; }

  /// Null for no bytes. The pool throws `allocation_error`.
  void *allocate(size_t byte_count, stream_ref queue) const {
    if (byte_count == 0)
      return nullptr;
    return is_pool() ? detail::pool_allocate(byte_count, queue)
                     : allocate_(resource_, byte_count, queue);
  }

  void deallocate(void *memory, size_t byte_count, stream_ref queue) const noexcept {
    if (memory == nullptr)
      return;
    if (is_pool())
      detail::pool_deallocate(memory, byte_count, queue);
    else
      deallocate_(resource_, memory, byte_count, queue);
  }

private:
  void *resource_ = nullptr;
  void *(*allocate_)(void *, size_t, cudaStream_t) = nullptr;
  void (*deallocate_)(void *, void *, size_t, cudaStream_t) = nullptr;
};

} // namespace onstream
