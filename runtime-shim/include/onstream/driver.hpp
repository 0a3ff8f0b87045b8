// The driver's copies and memsets, on a stream. Each takes the parameters of its original and then
// the stream, and blocks the host as the original does: unless it touches only device memory.
// They need libcuda once used, and never the CUDA runtime library.
#pragma once

#include <onstream/current.hpp>
#include <onstream/detail/config.hpp>
#include <onstream/detail/implied.hpp>
#include <onstream/stream_ref.hpp>

#include <cuda.h>

namespace onstream {
namespace detail {

/// False for pageable, pinned and managed memory.
inline bool is_device_address(CUdeviceptr address) noexcept {
  unsigned memory_type = 0;
  unsigned is_managed = 0;
  CUpointer_attribute questions[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                     CU_POINTER_ATTRIBUTE_IS_MANAGED};
  void *answers[] = {&memory_type, &is_managed};
  return cuPointerGetAttributes(2, questions, answers, address) == CUDA_SUCCESS &&
         memory_type == CU_MEMORYTYPE_DEVICE && is_managed == 0;
}

inline bool is_device_end(CUmemorytype memory_type, CUdeviceptr address) noexcept {
  return memory_type == CU_MEMORYTYPE_ARRAY ||
         (memory_type != CU_MEMORYTYPE_HOST && is_device_address(address));
}

template <class Request> bool is_empty_or_on_device(const Request &request) noexcept {
  return request.WidthInBytes == 0 || request.Height == 0 ||
         (is_device_end(request.dstMemoryType, request.dstDevice) &&
          is_device_end(request.srcMemoryType, request.srcDevice));
}

/// Completes a call that was enqueued with the result `enqueued`.
template <class Predicate>
CUresult wait_unless(CUresult enqueued, stream_ref queue, Predicate needs_no_wait) {
  return enqueued != CUDA_SUCCESS || needs_no_wait() ? enqueued : cuStreamSynchronize(queue);
}

} // namespace detail

namespace driver {
inline namespace ONSTREAM_UNIT {

inline CUresult memcpy(CUdeviceptr dst, CUdeviceptr src, size_t byte_count, stream_ref queue) {
  if (detail::is_implied(queue))
    return cuMemcpy(dst, src, byte_count);
  return detail::wait_unless(cuMemcpyAsync(dst, src, byte_count, queue), queue, [&] {
    return byte_count == 0 || (detail::is_device_address(dst) && detail::is_device_address(src));
  });
}

inline CUresult memcpy_htod(CUdeviceptr dst, const void *src, size_t byte_count, stream_ref queue) {
  if (detail::is_implied(queue))
    return cuMemcpyHtoD(dst, src, byte_count);
  return detail::wait_unless(cuMemcpyHtoDAsync(dst, src, byte_count, queue), queue,
                             [&] { return byte_count == 0; });
}

inline CUresult memcpy_dtoh(void *dst, CUdeviceptr src, size_t byte_count, stream_ref queue) {
  if (detail::is_implied(queue))
    return cuMemcpyDtoH(dst, src, byte_count);
  return detail::wait_unless(cuMemcpyDtoHAsync(dst, src, byte_count, queue), queue,
                             [&] { return byte_count == 0; });
}

inline CUresult memcpy_dtod(CUdeviceptr dst, CUdeviceptr src, size_t byte_count, stream_ref queue) {
  if (detail::is_implied(queue))
    return cuMemcpyDtoD(dst, src, byte_count);
  return detail::wait_unless(cuMemcpyDtoDAsync(dst, src, byte_count, queue), queue, [&] {
    return byte_count == 0 || (detail::is_device_address(dst) && detail::is_device_address(src));
  });
}

inline CUresult memcpy_htoa(CUarray dst, size_t dst_offset, const void *src, size_t byte_count,
                            stream_ref queue) {
  if (detail::is_implied(queue))
    return cuMemcpyHtoA(dst, dst_offset, src, byte_count);
  return detail::wait_unless(cuMemcpyHtoAAsync(dst, dst_offset, src, byte_count, queue), queue,
                             [&] { return byte_count == 0; });
}

inline CUresult memcpy_atoh(void *dst, CUarray src, size_t src_offset, size_t byte_count,
                            stream_ref queue) {
  if (detail::is_implied(queue))
    return cuMemcpyAtoH(dst, src, src_offset, byte_count);
  return detail::wait_unless(cuMemcpyAtoHAsync(dst, src, src_offset, byte_count, queue), queue,
                             [&] { return byte_count == 0; });
}

inline CUresult memcpy_2d(const CUDA_MEMCPY2D *request, stream_ref queue) {
  if (detail::is_implied(queue))
    return cuMemcpy2D(request);
  return detail::wait_unless(cuMemcpy2DAsync(request, queue), queue,
                             [&] { return detail::is_empty_or_on_device(*request); });
}

inline CUresult memcpy_3d(const CUDA_MEMCPY3D *request, stream_ref queue) {
  if (detail::is_implied(queue))
    return cuMemcpy3D(request);
  return detail::wait_unless(cuMemcpy3DAsync(request, queue), queue, [&] {
    return request->Depth == 0 || detail::is_empty_or_on_device(*request);
  });
}

inline CUresult memset_d8(CUdeviceptr dst, unsigned char fill_value, size_t item_count,
                          stream_ref queue) {
  if (detail::is_implied(queue))
    return cuMemsetD8(dst, fill_value, item_count);
  return detail::wait_unless(cuMemsetD8Async(dst, fill_value, item_count, queue), queue,
                             [&] { return item_count == 0 || detail::is_device_address(dst); });
}

inline CUresult memset_d16(CUdeviceptr dst, unsigned short fill_value, size_t item_count,
                           stream_ref queue) {
  if (detail::is_implied(queue))
    return cuMemsetD16(dst, fill_value, item_count);
  return detail::wait_unless(cuMemsetD16Async(dst, fill_value, item_count, queue), queue,
                             [&] { return item_count == 0 || detail::is_device_address(dst); });
}

inline CUresult memset_d32(CUdeviceptr dst, unsigned fill_value, size_t item_count,
                           stream_ref queue) {
  if (detail::is_implied(queue))
    return cuMemsetD32(dst, fill_value, item_count);
  return detail::wait_unless(cuMemsetD32Async(dst, fill_value, item_count, queue), queue,
                             [&] { return item_count == 0 || detail::is_device_address(dst); });
}

inline CUresult memset_d2d8(CUdeviceptr dst, size_t dst_pitch, unsigned char fill_value,
                            size_t row_items, size_t row_count, stream_ref queue) {
  if (detail::is_implied(queue))
    return cuMemsetD2D8(dst, dst_pitch, fill_value, row_items, row_count);
  return detail::wait_unless(
      cuMemsetD2D8Async(dst, dst_pitch, fill_value, row_items, row_count, queue), queue,
      [&] { return row_items == 0 || row_count == 0 || detail::is_device_address(dst); });
}

inline CUresult memset_d2d16(CUdeviceptr dst, size_t dst_pitch, unsigned short fill_value,
                             size_t row_items, size_t row_count, stream_ref queue) {
  if (detail::is_implied(queue))
    return cuMemsetD2D16(dst, dst_pitch, fill_value, row_items, row_count);
  return detail::wait_unless(
      cuMemsetD2D16Async(dst, dst_pitch, fill_value, row_items, row_count, queue), queue,
      [&] { return row_items == 0 || row_count == 0 || detail::is_device_address(dst); });
}

inline CUresult memset_d2d32(CUdeviceptr dst, size_t dst_pitch, unsigned fill_value,
                             size_t row_items, size_t row_count, stream_ref queue) {
  if (detail::is_implied(queue))
    return cuMemsetD2D32(dst, dst_pitch, fill_value, row_items, row_count);
  return detail::wait_unless(
      cuMemsetD2D32Async(dst, dst_pitch, fill_value, row_items, row_count, queue), queue,
      [&] { return row_items == 0 || row_count == 0 || detail::is_device_address(dst); });
}

} // namespace ONSTREAM_UNIT
} // namespace driver
} // namespace onstream
