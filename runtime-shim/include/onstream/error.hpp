// The shim's exceptions. Without exception support it prints their message and aborts.
#pragma once

#include <onstream/detail/config.hpp>

#include <exception>
#include <stdio.h>
#include <stdlib.h>

namespace onstream {

/// A place in the source. As a default argument, `call_site::here()` is the caller's.
struct call_site {
  const char *file_name;
  int line_number;

  ONSTREAM_HOST_DEVICE static constexpr call_site here(const char *file_name = __builtin_FILE(),
                                                       int line_number = __builtin_LINE()) {
    return {file_name, line_number};
  }
};

/// The base of the shim's exceptions. `what()` reads "FILE:LINE: SUBJECT: PROBLEM".
class ONSTREAM_PROCESS_WIDE error : public std::exception {
public:
  error(const char *subject, const char *problem, call_site caller) noexcept {
    snprintf(message_, sizeof message_, "%s:%d: %s: %s", caller.file_name, caller.line_number,
             subject, problem);
  }

  const char *what() const noexcept override { return message_; }

private:
  char message_[1024];
};

/// A failed call of the CUDA runtime.
class ONSTREAM_PROCESS_WIDE cuda_error : public error {
public:
  cuda_error(cudaError_t status, call_site caller) noexcept
      : error(cudaGetErrorName(status), cudaGetErrorString(status), caller), status_(status) {}

  cudaError_t status() const noexcept { return status_; }

private:
  cudaError_t status_;
};

namespace detail {

template <class Failure> [[noreturn]] void fail_with(const Failure &failure) {
#ifdef __cpp_exceptions
  throw failure;
#else
  fprintf(stderr, "%s\n", failure.what());
  abort();
#endif
}

/// Whether a call succeeded. A failure is the shim's to handle, so it is taken off the record
/// that the user's next cudaGetLastError() reads.
inline bool succeeded(cudaError_t status) noexcept {
  if (status != cudaSuccess)
    cudaGetLastError();
  return status == cudaSuccess;
}

} // namespace detail

/// Throws `cuda_error` unless `status` is cudaSuccess.
inline void throw_on_error(cudaError_t status, call_site caller = call_site::here()) {
  if (!detail::succeeded(status))
    detail::fail_with(cuda_error(status, caller));
}

} // namespace onstream
