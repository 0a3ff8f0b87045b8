// The headers for launches, copies and indices fit into old code: its dialect, macros and names.
// DEFINE: %{includes} = -I%shim -isystem %cuda/include -isystem %cuda/include/cccl
// DEFINE: %{parse} = %{includes} -Wall -Wextra -Wshadow -Werror -fsyntax-only
// DEFINE: %{as_cuda} = -x cuda --cuda-host-only --cuda-path=%cuda -Wno-unknown-cuda-version
// RUN: %nvcc -std=c++11 -I%shim -Werror all-warnings -Xcompiler -Wall,-Wextra -c %s -o %t.o
// RUN: %clangxx -std=c++14 %{as_cuda} %{parse} %s
// RUN: %cxx -std=c++11 -x c++ %{parse} -Wpedantic %s
// RUN: %cxx -std=c++20 -x c++ %{parse} -H %s 2>&1 | FileCheck %s --implicit-check-not=thrust/
// CHECK: onstream/memory.hpp
#include <cuda.h>
#include <cuda_runtime.h>

using namespace std;

#define N 1
#define M 1
#define T 1
#define K 1
#define SIZE 1
#define CHECK(call) call
#define n 1
#define width 1
#define height 1
#define depth 1
#define pitch 1
#define count 1
#define offset 1
#define block 1
#define threads 1
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) < (b) ? (b) : (a))

#include <onstream/current.hpp>
#include <onstream/driver.hpp>
#include <onstream/index.hpp>
#include <onstream/memory.hpp>
#include <onstream/narrow.hpp>

int data, size, string, vector, array, atomic;

int use_names() { return data + size + string + vector + array + atomic; }

CUresult clear(CUdeviceptr address, CUstream stream) {
  const onstream::scope on_stream{stream};
  return onstream::driver::memset_d8(address, 0, onstream::narrow<unsigned>(size),
                                     onstream::current());
}

#ifdef __CUDACC__
__constant__ float weights[4];
__device__ volatile int flag;

__global__ void number(int *out, size_t total) {
  for (const onstream::index_t item : onstream::grid_stride_range(total))
    out[item] = onstream::narrow<int>(item);
}

cudaError_t launch(int *out, size_t total, float *host) {
  number<<<onstream::grid_for(total, 256), 256, 0, onstream::current()>>>(out, total);
  onstream::memcpy_from_symbol(out, flag, sizeof flag, onstream::current().get());
  return onstream::memcpy_to_symbol(weights, host, sizeof weights, onstream::current());
}
#endif
