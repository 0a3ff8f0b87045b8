// The runtime's copies and memsets, on a stream. Each takes the parameters of its original and then
// the stream, and blocks the host as the original does: unless it touches only device memory.
#pragma once

#include <onstream/current.hpp>
#include <onstream/detail/config.hpp>
#include <onstream/detail/implied.hpp>
#include <onstream/error.hpp>
#include <onstream/stream_ref.hpp>

namespace onstream {
namespace detail {

/// False for pageable, pinned and managed memory.
inline bool is_device_memory(const void *address) noexcept {
  cudaPointerAttributes attributes;
  return succeeded(cudaPointerGetAttributes(&attributes, address)) &&
         attributes.type == cudaMemoryTypeDevice;
}

/// Whether one end of a copy is device memory. A device-to-device copy may name managed memory.
inline bool is_device_end(const void *address, cudaMemcpyKind copy_kind) noexcept {
  return (copy_kind == cudaMemcpyDeviceToDevice || copy_kind == cudaMemcpyDefault) &&
         is_device_memory(address);
}

inline bool is_device_end(cudaArray_const_t cuda_array, const cudaPitchedPtr &pitched,
                          cudaMemcpyKind copy_kind) noexcept {
  return cuda_array != nullptr || is_device_end(pitched.ptr, copy_kind);
}

/// False for a __managed__ variable.
inline bool is_device_symbol(const void *symbol) noexcept {
  void *address = nullptr;
  return succeeded(cudaGetSymbolAddress(&address, symbol)) && is_device_memory(address);
}

template <class Symbol> const void *symbol_address(const Symbol &symbol) noexcept {
  return const_cast<const char *>(&reinterpret_cast<const volatile char &>(symbol));
}

inline bool is_empty(cudaExtent volume) noexcept {
  // The extent's members are copied out by position: their names are common macros.
  size_t sides[3];
  __builtin_memcpy(sides, &volume, sizeof sides);
  return sides[0] == 0 || sides[1] == 0 || sides[2] == 0;
}

/// Completes a call that was enqueued with the result `enqueued`.
template <class Predicate>
cudaError_t wait_unless(cudaError_t enqueued, stream_ref queue, Predicate needs_no_wait) {
  return enqueued != cudaSuccess || needs_no_wait() ? enqueued : cudaStreamSynchronize(queue);
}

} // namespace detail

inline namespace ONSTREAM_UNIT {

inline cudaError_t memcpy(void *dst, const void *src, size_t byte_count, cudaMemcpyKind copy_kind,
                          stream_ref queue) {
  if (detail::is_implied(queue))
    return cudaMemcpy(dst, src, byte_count, copy_kind);
  return detail::wait_unless(cudaMemcpyAsync(dst, src, byte_count, copy_kind, queue), queue, [&] {
    return byte_count == 0 ||
           (detail::is_device_end(dst, copy_kind) && detail::is_device_end(src, copy_kind));
  });
}

inline cudaError_t memcpy_2d(void *dst, size_t dst_pitch, const void *src, size_t src_pitch,
                             size_t row_bytes, size_t row_count, cudaMemcpyKind copy_kind,
                             stream_ref queue) {
  if (detail::is_implied(queue))
    return cudaMemcpy2D(dst, dst_pitch, src, src_pitch, row_bytes, row_count, copy_kind);
  return detail::wait_unless(
      cudaMemcpy2DAsync(dst, dst_pitch, src, src_pitch, row_bytes, row_count, copy_kind, queue),
      queue, [&] {
        return row_bytes == 0 || row_count == 0 ||
               (detail::is_device_end(dst, copy_kind) && detail::is_device_end(src, copy_kind));
      });
}

inline cudaError_t memcpy_3d(const cudaMemcpy3DParms *request, stream_ref queue) {
  if (detail::is_implied(queue))
    return cudaMemcpy3D(request);
  return detail::wait_unless(cudaMemcpy3DAsync(request, queue), queue, [&] {
    return detail::is_empty(request->extent) ||
           (detail::is_device_end(request->dstArray, request->dstPtr, request->kind) &&
            detail::is_device_end(request->srcArray, request->srcPtr, request->kind));
  });
}

// CUDA deprecates the next two, which is no concern of those who merely include this header.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#ifdef __NVCC_DIAG_PRAGMA_SUPPORT__
#pragma nv_diagnostic push
#pragma nv_diag_suppress 1215, 1444
#endif

inline cudaError_t memcpy_to_array(cudaArray_t dst, size_t dst_x, size_t dst_y, const void *src,
                                   size_t byte_count, cudaMemcpyKind copy_kind, stream_ref queue) {
  if (detail::is_implied(queue))
    return cudaMemcpyToArray(dst, dst_x, dst_y, src, byte_count, copy_kind);
  return detail::wait_unless(
      cudaMemcpyToArrayAsync(dst, dst_x, dst_y, src, byte_count, copy_kind, queue), queue,
      [&] { return byte_count == 0 || detail::is_device_end(src, copy_kind); });
}

inline cudaError_t memcpy_from_array(void *dst, cudaArray_const_t src, size_t src_x, size_t src_y,
                                     size_t byte_count, cudaMemcpyKind copy_kind,
                                     stream_ref queue) {
  if (detail::is_implied(queue))
    return cudaMemcpyFromArray(dst, src, src_x, src_y, byte_count, copy_kind);
  return detail::wait_unless(
      cudaMemcpyFromArrayAsync(dst, src, src_x, src_y, byte_count, copy_kind, queue), queue,
      [&] { return byte_count == 0 || detail::is_device_end(dst, copy_kind); });
}

#ifdef __NVCC_DIAG_PRAGMA_SUPPORT__
#pragma nv_diagnostic pop
#endif
#pragma GCC diagnostic pop

inline cudaError_t memcpy_2d_to_array(cudaArray_t dst, size_t dst_x, size_t dst_y, const void *src,
                                      size_t src_pitch, size_t row_bytes, size_t row_count,
                                      cudaMemcpyKind copy_kind, stream_ref queue) {
  if (detail::is_implied(queue))
    return cudaMemcpy2DToArray(dst, dst_x, dst_y, src, src_pitch, row_bytes, row_count, copy_kind);
  return detail::wait_unless(cudaMemcpy2DToArrayAsync(dst, dst_x, dst_y, src, src_pitch, row_bytes,
                                                      row_count, copy_kind, queue),
                             queue, [&] {
                               return row_bytes == 0 || row_count == 0 ||
                                      detail::is_device_end(src, copy_kind);
                             });
}

inline cudaError_t memcpy_2d_from_array(void *dst, size_t dst_pitch, cudaArray_const_t src,
                                        size_t src_x, size_t src_y, size_t row_bytes,
                                        size_t row_count, cudaMemcpyKind copy_kind,
                                        stream_ref queue) {
  if (detail::is_implied(queue))
    return cudaMemcpy2DFromArray(dst, dst_pitch, src, src_x, src_y, row_bytes, row_count,
                                 copy_kind);
  return detail::wait_unless(cudaMemcpy2DFromArrayAsync(dst, dst_pitch, src, src_x, src_y,
                                                        row_bytes, row_count, copy_kind, queue),
                             queue, [&] {
                               return row_bytes == 0 || row_count == 0 ||
                                      detail::is_device_end(dst, copy_kind);
                             });
}

inline cudaError_t memcpy_to_symbol(const void *symbol, const void *src, size_t byte_count,
                                    size_t byte_offset, cudaMemcpyKind copy_kind,
                                    stream_ref queue) {
  if (detail::is_implied(queue))
    return cudaMemcpyToSymbol(symbol, src, byte_count, byte_offset, copy_kind);
  return detail::wait_unless(
      cudaMemcpyToSymbolAsync(symbol, src, byte_count, byte_offset, copy_kind, queue), queue, [&] {
        return byte_count == 0 ||
               (detail::is_device_end(src, copy_kind) && detail::is_device_symbol(symbol));
      });
}

template <class Symbol>
cudaError_t memcpy_to_symbol(const Symbol &symbol, const void *src, size_t byte_count,
                             size_t byte_offset, cudaMemcpyKind copy_kind, stream_ref queue) {
  return onstream::memcpy_to_symbol(detail::symbol_address(symbol), src, byte_count, byte_offset,
                                    copy_kind, queue);
}

template <class Symbol>
cudaError_t memcpy_to_symbol(const Symbol &symbol, const void *src, size_t byte_count,
                             size_t byte_offset, stream_ref queue) {
  return onstream::memcpy_to_symbol(symbol, src, byte_count, byte_offset, cudaMemcpyHostToDevice,
                                    queue);
}

template <class Symbol>
cudaError_t memcpy_to_symbol(const Symbol &symbol, const void *src, size_t byte_count,
                             stream_ref queue) {
  return onstream::memcpy_to_symbol(symbol, src, byte_count, 0, cudaMemcpyHostToDevice, queue);
}

inline cudaError_t memcpy_from_symbol(void *dst, const void *symbol, size_t byte_count,
                                      size_t byte_offset, cudaMemcpyKind copy_kind,
                                      stream_ref queue) {
  if (detail::is_implied(queue))
    return cudaMemcpyFromSymbol(dst, symbol, byte_count, byte_offset, copy_kind);
  return detail::wait_unless(
      cudaMemcpyFromSymbolAsync(dst, symbol, byte_count, byte_offset, copy_kind, queue), queue,
      [&] {
        return byte_count == 0 ||
               (detail::is_device_end(dst, copy_kind) && detail::is_device_symbol(symbol));
      });
}

template <class Symbol>
cudaError_t memcpy_from_symbol(void *dst, const Symbol &symbol, size_t byte_count,
                               size_t byte_offset, cudaMemcpyKind copy_kind, stream_ref queue) {
  return onstream::memcpy_from_symbol(dst, detail::symbol_address(symbol), byte_count, byte_offset,
                                      copy_kind, queue);
}

template <class Symbol>
cudaError_t memcpy_from_symbol(void *dst, const Symbol &symbol, size_t byte_count,
                               size_t byte_offset, stream_ref queue) {
  return onstream::memcpy_from_symbol(dst, symbol, byte_count, byte_offset, cudaMemcpyDeviceToHost,
                                      queue);
}

template <class Symbol>
cudaError_t memcpy_from_symbol(void *dst, const Symbol &symbol, size_t byte_count,
                               stream_ref queue) {
  return onstream::memcpy_from_symbol(dst, symbol, byte_count, 0, cudaMemcpyDeviceToHost, queue);
}

inline cudaError_t memset(void *dst, int fill_byte, size_t byte_count, stream_ref queue) {
  if (detail::is_implied(queue))
    return cudaMemset(dst, fill_byte, byte_count);
  return detail::wait_unless(cudaMemsetAsync(dst, fill_byte, byte_count, queue), queue,
                             [&] { return byte_count == 0 || detail::is_device_memory(dst); });
}

inline cudaError_t memset_2d(void *dst, size_t dst_pitch, int fill_byte, size_t row_bytes,
                             size_t row_count, stream_ref queue) {
  if (detail::is_implied(queue))
    return cudaMemset2D(dst, dst_pitch, fill_byte, row_bytes, row_count);
  return detail::wait_unless(
      cudaMemset2DAsync(dst, dst_pitch, fill_byte, row_bytes, row_count, queue), queue,
      [&] { return row_bytes == 0 || row_count == 0 || detail::is_device_memory(dst); });
}

inline cudaError_t memset_3d(cudaPitchedPtr dst, int fill_byte, cudaExtent volume,
                             stream_ref queue) {
  if (detail::is_implied(queue))
    return cudaMemset3D(dst, fill_byte, volume);
  return detail::wait_unless(cudaMemset3DAsync(dst, fill_byte, volume, queue), queue, [&] {
    return detail::is_empty(volume) || detail::is_device_memory(dst.ptr);
  });
}

} // namespace ONSTREAM_UNIT
} // namespace onstream
