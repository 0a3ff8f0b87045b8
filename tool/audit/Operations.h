// Which driver calls put work on a stream, and which stream that is.
#pragma once

#include <cuda.h>

#include <string_view>

namespace streamtidy::audit {

/// Reads the stream from the arguments that CUPTI gives a callback.
using StreamReader = CUstream (*)(const void *Arguments);

/// Null for a driver function that neither enqueues work nor waits for a stream.
StreamReader streamReaderFor(std::string_view DriverFunction);

/// The name that the user wrote, without suffixes such as `_v2` and `_ptsz`.
std::string_view plainName(std::string_view Function);

inline bool isDefaultStream(CUstream Stream) {
  return Stream == nullptr || Stream == CU_STREAM_LEGACY || Stream == CU_STREAM_PER_THREAD;
}

} // namespace streamtidy::audit
