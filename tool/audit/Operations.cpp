#include "Operations.h"

#include <cupti.h>

#include <map>

namespace streamtidy::audit {
namespace {

#define STREAM_IN(Function, Member)                                                                \
  {#Function, [](const void *Arguments) {                                                          \
     return static_cast<const Function##_params *>(Arguments)->Member;                             \
   }}

/// A per-thread variant has the arguments of its legacy one.
std::map<std::string_view, StreamReader> functionsWithStream() {
  return {
      STREAM_IN(cuEventRecord, hStream),
      STREAM_IN(cuEventRecordWithFlags, hStream),
      STREAM_IN(cuGraphLaunch, hStream),
      STREAM_IN(cuGraphUpload, hStream),
      STREAM_IN(cuGraphicsMapResources, hStream),
      STREAM_IN(cuGraphicsUnmapResources, hStream),
      STREAM_IN(cuLaunchCooperativeKernel, hStream),
      STREAM_IN(cuLaunchGridAsync, hStream),
      STREAM_IN(cuLaunchHostFunc, hStream),
      STREAM_IN(cuLaunchKernel, hStream),
      STREAM_IN(cuMemAllocAsync, hStream),
      STREAM_IN(cuMemAllocFromPoolAsync, hStream),
      STREAM_IN(cuMemFreeAsync, hStream),
      STREAM_IN(cuMemMapArrayAsync, hStream),
      STREAM_IN(cuMemPrefetchAsync, hStream),
      STREAM_IN(cuMemPrefetchAsync_v2, hStream),
      STREAM_IN(cuMemcpy2DAsync_v2, hStream),
      STREAM_IN(cuMemcpy3DAsync_v2, hStream),
      STREAM_IN(cuMemcpy3DPeerAsync, hStream),
      STREAM_IN(cuMemcpyAsync, hStream),
      STREAM_IN(cuMemcpyAtoHAsync_v2, hStream),
      STREAM_IN(cuMemcpyDtoDAsync_v2, hStream),
      STREAM_IN(cuMemcpyDtoHAsync_v2, hStream),
      STREAM_IN(cuMemcpyHtoAAsync_v2, hStream),
      STREAM_IN(cuMemcpyHtoDAsync_v2, hStream),
      STREAM_IN(cuMemcpyPeerAsync, hStream),
      STREAM_IN(cuMemsetD16Async, hStream),
      STREAM_IN(cuMemsetD2D16Async, hStream),
      STREAM_IN(cuMemsetD2D32Async, hStream),
      STREAM_IN(cuMemsetD2D8Async, hStream),
      STREAM_IN(cuMemsetD32Async, hStream),
      STREAM_IN(cuMemsetD8Async, hStream),
      STREAM_IN(cuStreamAddCallback, hStream),
      STREAM_IN(cuStreamAttachMemAsync, hStream),
      STREAM_IN(cuStreamSynchronize, hStream),
      STREAM_IN(cuStreamWaitEvent, hStream),
      STREAM_IN(cuSignalExternalSemaphoresAsync, stream),
      STREAM_IN(cuStreamBatchMemOp_v2, stream),
      STREAM_IN(cuStreamWaitValue32_v2, stream),
      STREAM_IN(cuStreamWaitValue64_v2, stream),
      STREAM_IN(cuStreamWriteValue32_v2, stream),
      STREAM_IN(cuStreamWriteValue64_v2, stream),
      STREAM_IN(cuWaitExternalSemaphoresAsync, stream),
      STREAM_IN(cuLaunchKernelEx, config->hStream),
#if CUDA_VERSION >= 12080
      STREAM_IN(cuMemcpyBatchAsync, hStream),
      STREAM_IN(cuMemcpy3DBatchAsync, hStream),
      STREAM_IN(cuMemBatchDecompressAsync, stream),
#endif
#if CUDA_VERSION >= 13000
      STREAM_IN(cuMemcpyBatchAsync_v2, hStream),
      STREAM_IN(cuMemcpy3DBatchAsync_v2, hStream),
      STREAM_IN(cuMemDiscardBatchAsync, hStream),
      STREAM_IN(cuMemDiscardAndPrefetchBatchAsync, hStream),
      STREAM_IN(cuMemPrefetchBatchAsync, hStream),
#endif
  };
}

bool startsWith(std::string_view Text, std::string_view Prefix) {
  return Text.substr(0, Prefix.size()) == Prefix;
}

bool takesNoStream(std::string_view Function) {
  if (startsWith(Function, "cuMemcpy") || startsWith(Function, "cuMemsetD"))
    return Function.find("Async") == std::string_view::npos;
  return Function == "cuLaunch" || Function == "cuLaunchGrid";
}

} // namespace

StreamReader streamReaderFor(std::string_view DriverFunction) {
  static const auto Readers = functionsWithStream();
  const std::string_view Function = DriverFunction.substr(0, DriverFunction.find("_pt"));
  if (takesNoStream(Function))
    return [](const void *) { return CUstream{}; };
  const auto Found = Readers.find(Function);
  return Found != Readers.end() ? Found->second : nullptr;
}

std::string_view plainName(std::string_view Function) {
  Function.remove_prefix(Function.find_first_not_of('_'));
  return Function.substr(0, Function.find('_'));
}

} // namespace streamtidy::audit
