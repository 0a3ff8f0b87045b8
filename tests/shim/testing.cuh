// What the shim's GPU tests share.
#pragma once

#include <onstream/device.hpp>
#include <onstream/stream.hpp>

#include <cstdio>
#include <cstdlib>

inline int failures = 0;

#define EXPECT(...) expect((__VA_ARGS__), #__VA_ARGS__, __LINE__)

inline void expect(bool holds, const char *claim, int line) {
  if (holds)
    return;
  std::printf("line %d: expected %s\n", line, claim);
  std::fflush(stdout);
  ++failures;
}

template <class Failure, class Action> bool throws(Action action) {
  try {
    action();
  } catch (const Failure &) {
    return true;
  }
  return false;
}

inline int verdict() {
  EXPECT(cudaDeviceSynchronize() == cudaSuccess);
  EXPECT(cudaGetLastError() == cudaSuccess);
  std::printf("%d failures\n", failures);
  return failures == 0 ? 0 : 1;
}

// Loading a kernel lazily can wait for the device, which would hide a lost ordering.
[[gnu::constructor(101)]] static void load_kernels_eagerly() {
  setenv("CUDA_MODULE_LOADING", "EAGER", 1);
}

/// compute-sanitizer may make calls block, and takes a deliberately failed call for a fault.
inline bool is_sanitized() { return std::getenv("NV_SANITIZER_INJECTION_PORT_BASE") != nullptr; }

template <class Element>
__global__ void store_late(Element *out, Element stored, int milliseconds) {
  for (int step = 0; step < milliseconds * 10; ++step)
    __nanosleep(100'000);
  if (out != nullptr)
    *out = stored;
}

/// Keeps a stream busy for a while, and then writes to `out`.
inline void slow_store(onstream::stream_ref queue, int *out, int stored, int milliseconds = 50) {
  store_late<<<1, 1, 0, queue>>>(out, stored, milliseconds);
}

inline void occupy(onstream::stream_ref queue, int milliseconds = 50) {
  slow_store(queue, nullptr, 0, milliseconds);
}

inline bool is_idle(onstream::stream_ref queue) { return cudaStreamQuery(queue) == cudaSuccess; }
inline bool is_busy(onstream::stream_ref queue) { return is_sanitized() || !is_idle(queue); }

/// A stream that nothing is implicitly ordered with.
inline onstream::stream lone_stream() {
  return onstream::device{0}.create_stream(onstream::stream_kind::non_blocking);
}

/// Captures what `enqueue` puts on `queue`, and runs that `rounds` times.
template <class Enqueue> void replay(onstream::stream_ref queue, int rounds, Enqueue enqueue) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  onstream::throw_on_error(cudaStreamBeginCapture(queue, cudaStreamCaptureModeGlobal));
  enqueue();
  onstream::throw_on_error(cudaStreamEndCapture(queue, &graph));
  onstream::throw_on_error(cudaGraphInstantiate(&runnable, graph));
  for (int round = 0; round < rounds; ++round)
    onstream::throw_on_error(cudaGraphLaunch(runnable, queue));
  queue.sync();
  cudaGraphExecDestroy(runnable);
  cudaGraphDestroy(graph);
}
