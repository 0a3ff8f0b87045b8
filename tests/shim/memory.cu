// flags: -lcuda -Wno-deprecated-declarations
// Each copy and memset moves the bytes that its original moves, and blocks when that does.
#include "testing.cuh"

#include <onstream/driver.hpp>
#include <onstream/memory.hpp>

#include <algorithm>
#include <array>
#include <numeric>
#include <string>

namespace driver = onstream::driver;

constexpr size_t row = 64;
constexpr size_t rows = 4;
constexpr size_t total = row * rows;
using contents = std::array<unsigned char, total>;

__device__ unsigned char device_symbol[total];
__managed__ unsigned char managed_symbol[total];

struct buffer {
  std::string kind;
  void *address;

  bool is_host() const { return kind == "pageable" || kind == "pinned"; }
  CUdeviceptr unified() const { return reinterpret_cast<CUdeviceptr>(address); }
  cudaPitchedPtr pitched() const { return make_cudaPitchedPtr(address, row, row, rows); }
};

std::array<buffer, 4> one_of_each_kind() {
  std::array<buffer, 4> all{
      {{"pageable", new contents}, {"pinned", {}}, {"managed", {}}, {"device", {}}}};
  cudaMallocHost(&all[1].address, total);
  cudaMallocManaged(&all[2].address, total);
  cudaMalloc(&all[3].address, total);
  return all;
}

cudaMemcpyKind direction(bool from_host, bool to_host) {
  if (from_host)
    return to_host ? cudaMemcpyHostToHost : cudaMemcpyHostToDevice;
  return to_host ? cudaMemcpyDeviceToHost : cudaMemcpyDeviceToDevice;
}

/// Where a call writes: linear memory, or else an array.
struct target {
  target(const buffer &memory) : address(memory.address) {}
  target(cudaArray_t array, size_t height = rows) : array(array), height(height) {}

  void write(const contents &bytes) const {
    onstream::throw_on_error(
        array != nullptr
            ? cudaMemcpy2DToArray(array, 0, 0, bytes.data(), row, row, height, cudaMemcpyDefault)
            : cudaMemcpy(address, bytes.data(), total, cudaMemcpyDefault));
    cudaDeviceSynchronize();
  }

  contents read() const {
    contents bytes{};
    cudaDeviceSynchronize();
    onstream::throw_on_error(
        array != nullptr
            ? cudaMemcpy2DFromArray(bytes.data(), row, array, 0, 0, row, height, cudaMemcpyDefault)
            : cudaMemcpy(bytes.data(), address, total, cudaMemcpyDefault));
    return bytes;
  }

  void *address = nullptr;
  cudaArray_t array = nullptr;
  size_t height = 0;
};

struct outcome {
  int status;
  bool blocked;
  contents bytes;
};

template <class Call> outcome observe(const target &out, onstream::stream_ref queue, Call call) {
  out.write({});
  occupy(queue, 3);
  const int status = call();
  const bool blocked = is_idle(queue);
  return {status, blocked, out.read()};
}

template <class Original, class Replacement>
void compare(const std::string &name, const target &out, Original original,
             Replacement replacement) {
  static const onstream::stream lone = lone_stream();
  for (cudaStream_t queue : {lone.get(), cudaStreamLegacy}) {
    // A host that is held up sees a call as blocking, so a disagreement has to recur.
    outcome wanted{};
    outcome got{};
    for (int attempt = 0; attempt == 0 || (attempt < 5 && got.blocked != wanted.blocked);
         ++attempt) {
      wanted = observe(out, cudaStreamLegacy, original);
      // A copy from pageable memory is documented to wait for its stream, and on a created stream
      // the shim's does. The driver leaves that wait out of small copies to the device.
      wanted.blocked |=
          queue != cudaStreamLegacy && name.find("from pageable") != std::string::npos;
      got = observe(out, queue, [&] { return replacement(queue); });
    }
    if (wanted.status == 0 && got.status == 0 && got.bytes == wanted.bytes &&
        (got.blocked == wanted.blocked || is_sanitized()))
      continue;
    std::printf("%s: status %d for %d, blocked %d for %d, bytes %s\n", name.c_str(), got.status,
                wanted.status, got.blocked, wanted.blocked,
                got.bytes == wanted.bytes ? "same" : "differ");
    ++failures;
  }
}

#define COMPARE(kinds, out, original, replacement, ...)                                            \
  compare(                                                                                         \
      #original "(" #__VA_ARGS__ ") " + (kinds), out, [&] { return original(__VA_ARGS__); },       \
      [&](cudaStream_t queue) { return replacement(__VA_ARGS__, queue); })

void copy_between(const buffer &to, const buffer &from) {
  const std::string kinds = "from " + from.kind + " to " + to.kind;
  const cudaMemcpyKind kind = direction(from.is_host(), to.is_host());
  COMPARE(kinds, to, cudaMemcpy, onstream::memcpy, to.address, from.address, 100, kind);
  COMPARE(kinds, to, cudaMemcpy, onstream::memcpy, to.address, from.address, 100,
          cudaMemcpyDefault);
  COMPARE(kinds, to, cudaMemcpy2D, onstream::memcpy_2d, to.address, row, from.address, 32, 24, 3,
          kind);

  cudaMemcpy3DParms volume{};
  volume.dstPtr = to.pitched();
  volume.srcPtr = from.pitched();
  volume.extent = make_cudaExtent(24, 3, 1);
  volume.kind = kind;
  COMPARE(kinds, to, cudaMemcpy3D, onstream::memcpy_3d, &volume);

  COMPARE(kinds, to, cuMemcpy, driver::memcpy, to.unified(), from.unified(), 100);
  if (kind == cudaMemcpyHostToDevice)
    COMPARE(kinds, to, cuMemcpyHtoD, driver::memcpy_htod, to.unified(), from.address, 100);
  if (kind == cudaMemcpyDeviceToHost)
    COMPARE(kinds, to, cuMemcpyDtoH, driver::memcpy_dtoh, to.address, from.unified(), 100);
  if (kind == cudaMemcpyDeviceToDevice)
    COMPARE(kinds, to, cuMemcpyDtoD, driver::memcpy_dtod, to.unified(), from.unified(), 100);

  const auto describe = [&](auto request) {
    request.srcMemoryType = from.is_host() ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
    request.dstMemoryType = to.is_host() ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
    request.srcHost = from.address;
    request.srcDevice = from.unified();
    request.dstHost = to.address;
    request.dstDevice = to.unified();
    request.srcPitch = request.dstPitch = row;
    request.WidthInBytes = 24;
    request.Height = 3;
    return request;
  };
  const CUDA_MEMCPY2D plane = describe(CUDA_MEMCPY2D{});
  CUDA_MEMCPY3D slab = describe(CUDA_MEMCPY3D{});
  slab.Depth = 1;
  COMPARE(kinds, to, cuMemcpy2D, driver::memcpy_2d, &plane);
  COMPARE(kinds, to, cuMemcpy3D, driver::memcpy_3d, &slab);
}

void copy_with_arrays(const buffer &to, const buffer &from, const contents &pattern) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<unsigned char>();
  const cudaMemcpyKind inward = direction(from.is_host(), false);
  const cudaMemcpyKind outward = direction(false, to.is_host());
  cudaArray_t plane = nullptr;
  cudaMallocArray(&plane, &format, row, rows);
  COMPARE("from " + from.kind, plane, cudaMemcpyToArray, onstream::memcpy_to_array, plane, 8, 1,
          from.address, 16, inward);
  COMPARE("from " + from.kind, plane, cudaMemcpy2DToArray, onstream::memcpy_2d_to_array, plane, 8,
          1, from.address, row, 24, 3, inward);
  target{plane}.write(pattern);
  COMPARE(to.kind, to, cudaMemcpyFromArray, onstream::memcpy_from_array, to.address, plane, 8, 1,
          16, outward);
  COMPARE(to.kind, to, cudaMemcpy2DFromArray, onstream::memcpy_2d_from_array, to.address, row,
          plane, 8, 1, 24, 3, outward);
  cudaFreeArray(plane);

  if (!to.is_host())
    return;
  cudaArray_t line = nullptr;
  cudaMallocArray(&line, &format, row);
  auto *const handle = reinterpret_cast<CUarray>(line);
  COMPARE("from " + from.kind, target(line, 1), cuMemcpyHtoA, driver::memcpy_htoa, handle, 8,
          from.address, 16);
  COMPARE(to.kind, to, cuMemcpyAtoH, driver::memcpy_atoh, to.address, handle, 4, 16);
  cudaFreeArray(line);
}

void copy_with_symbol(const unsigned char (&symbol)[total], const buffer &to, const buffer &from) {
  buffer variable{"symbol", nullptr};
  cudaGetSymbolAddress(&variable.address, symbol);
  const void *const address = symbol;
  COMPARE("from " + from.kind, variable, cudaMemcpyToSymbol, onstream::memcpy_to_symbol, address,
          from.address, 16, 8, cudaMemcpyDefault);
  COMPARE(to.kind, to, cudaMemcpyFromSymbol, onstream::memcpy_from_symbol, to.address, symbol, 16,
          4, cudaMemcpyDefault);
  if (!to.is_host())
    return;
  COMPARE("from " + from.kind, variable, cudaMemcpyToSymbol, onstream::memcpy_to_symbol, address,
          from.address, 16, 8);
  COMPARE("from " + from.kind, variable, cudaMemcpyToSymbol, onstream::memcpy_to_symbol, symbol,
          from.address, 16);
  COMPARE(to.kind, to, cudaMemcpyFromSymbol, onstream::memcpy_from_symbol, to.address, symbol, 16,
          4);
  COMPARE(to.kind, to, cudaMemcpyFromSymbol, onstream::memcpy_from_symbol, to.address, address, 16);
}

void set(const buffer &to) {
  COMPARE(to.kind, to, cudaMemset, onstream::memset, to.address, 5, 100);
  COMPARE(to.kind, to, cudaMemset, onstream::memset, to.address, 5, 0);
  COMPARE(to.kind, to, cudaMemset2D, onstream::memset_2d, to.address, row, 5, 24, 3);
  COMPARE(to.kind, to, cudaMemset3D, onstream::memset_3d, to.pitched(), 5,
          make_cudaExtent(24, 3, 1));
  COMPARE(to.kind, to, cuMemsetD8, driver::memset_d8, to.unified(), 5, 9);
  COMPARE(to.kind, to, cuMemsetD16, driver::memset_d16, to.unified(), 0x102, 9);
  COMPARE(to.kind, to, cuMemsetD32, driver::memset_d32, to.unified(), 0x1020304, 9);
  COMPARE(to.kind, to, cuMemsetD2D8, driver::memset_d2d8, to.unified(), row, 5, 9, 3);
  COMPARE(to.kind, to, cuMemsetD2D16, driver::memset_d2d16, to.unified(), row, 0x102, 9, 3);
  COMPARE(to.kind, to, cuMemsetD2D32, driver::memset_d2d32, to.unified(), row, 0x1020304, 9, 3);
}

void device_work_can_be_captured(const buffer &to, const buffer &from) {
  const onstream::stream lone = lone_stream();
  for (cudaStream_t queue : {lone.get(), cudaStreamPerThread}) {
    target{to}.write({});
    replay(queue, 1, [&] {
      EXPECT(onstream::memset(from.address, 9, total, queue) == cudaSuccess);
      EXPECT(driver::memset_d8(from.unified(), 8, 1, queue) == CUDA_SUCCESS);
      EXPECT(onstream::memcpy_to_symbol(device_symbol, from.address, 2, 0, cudaMemcpyDefault,
                                        queue) == cudaSuccess);
      EXPECT(onstream::memcpy_from_symbol(to.address, device_symbol, 2, 0, cudaMemcpyDefault,
                                          queue) == cudaSuccess);
    });
    EXPECT(target{to}.read() == contents{8, 9});
  }
}

void errors_are_returned_and_recorded() {
  const onstream::stream queue = lone_stream();
  const int not_a_symbol = 0;
  EXPECT(onstream::memcpy_to_symbol(not_a_symbol, &not_a_symbol, sizeof(int), queue) ==
         cudaErrorInvalidSymbol);
  EXPECT(cudaGetLastError() == cudaErrorInvalidSymbol);
  EXPECT(driver::memset_d8(0, 0, 1, queue) == CUDA_ERROR_INVALID_VALUE);
}

int main() {
  const auto targets = one_of_each_kind();
  const auto sources = one_of_each_kind();
  contents pattern;
  std::iota(pattern.begin(), pattern.end(), 1);
  for (const buffer &from : sources)
    target{from}.write(pattern);

  for (size_t kind = 0; kind < targets.size(); ++kind) {
    const buffer &to = targets[kind];
    for (const buffer &from : sources)
      copy_between(to, from);
    COMPARE(to.kind, to, cudaMemcpy, onstream::memcpy, to.address, sources[3].address, 0,
            cudaMemcpyDefault);
    copy_with_arrays(to, sources[kind], pattern);
    copy_with_symbol(device_symbol, to, sources[kind]);
    copy_with_symbol(managed_symbol, to, sources[kind]);
    if (to.kind != "pageable")
      set(to);
  }
  device_work_can_be_captured(targets[3], sources[3]);
  if (!is_sanitized())
    errors_are_returned_and_recorded();
  return verdict();
}
