#pragma once

#include <onstream/error.hpp>
#include <onstream/stream_ref.hpp>

namespace onstream::detail {

/// Also true of the legacy stream while it is unusable because a blocking stream is captured.
inline bool is_capturing(stream_ref queue) noexcept {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  const cudaError_t result = cudaStreamIsCapturing(queue, &status);
  if (!succeeded(result))
    return result == cudaErrorStreamCaptureImplicit;
  return status != cudaStreamCaptureStatusNone;
}

/// Permits, while it lives, calls that are no part of the graph being captured.
class outside_capture {
public:
  outside_capture() noexcept { succeeded(cudaThreadExchangeStreamCaptureMode(&mode_)); }
  ~outside_capture() { succeeded(cudaThreadExchangeStreamCaptureMode(&mode_)); }

  outside_capture(const outside_capture &) = delete;
  outside_capture &operator=(const outside_capture &) = delete;

private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

} // namespace onstream::detail
