#pragma once

#include <onstream/error.hpp>

#include <thrust/system/cuda/error.h>
#include <thrust/system_error.h>

namespace onstream::detail {

/// What replaces Thrust fails as Thrust does, so that existing handlers still catch it.
inline void throw_as_thrust(cudaError_t status, const char *activity) {
  if (!succeeded(status))
    throw thrust::system_error(status, thrust::cuda_category(), activity);
}

} // namespace onstream::detail
