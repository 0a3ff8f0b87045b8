// Execution policies that run Thrust on a stream, with pooled temporaries.
#pragma once

#include <onstream/current.hpp>
#include <onstream/resource_ref.hpp>
#include <onstream/stream_ref.hpp>

#include <thrust/execution_policy.h>
#include <thrust/system/cuda/execution_policy.h>

namespace onstream {
namespace detail {

struct temporary_allocator {
  using value_type = char;

  char *allocate(size_t byte_count) const {
    return static_cast<char *>(resource.allocate(byte_count, queue));
  }
  void deallocate(char *memory, size_t byte_count) const noexcept {
    resource.deallocate(memory, byte_count, queue);
  }

  stream_ref queue;
  resource_ref resource;
};

} // namespace detail

/// Runs an algorithm on `queue`. It has finished when it returns.
inline auto policy(stream_ref queue, resource_ref resource = {}) {
  return thrust::cuda::par(detail::temporary_allocator{queue, resource}).on(queue);
}

/// Runs an algorithm on `queue`. It waits only if it needs a result on the host.
inline auto policy_nosync(stream_ref queue, resource_ref resource = {}) {
  return thrust::cuda::par_nosync(detail::temporary_allocator{queue, resource}).on(queue);
}

} // namespace onstream
