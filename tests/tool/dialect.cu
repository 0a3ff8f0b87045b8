// What nvcc accepts and Clang does not.
// DEFINE: %{flags} = -arch=sm_90 -rdc=true --extended-lambda -Xcompiler -fopenmp
// RUN: %nvcc -w -c %s -o %t.o %{flags}
// RUN: %exits 1 streamtidy check %s --checks cuda-default-stream -- %{flags} \
// RUN:   | FileCheck %s --implicit-check-not=warning:

// clang-format off
#include <omp.h>

struct Counter {
  int value = 0;
};

template <class T> struct Caster {
  template <int Size> __device__ static void cast(T *) {}
  template <int Size> __device__ static void cast(T *, T *) {}
};
template <class T, int Size> __device__ void cast(T *data) { Caster<T>::cast<Size>(data); }

void hostOnly();
__host__ __device__ void eitherSide() { hostOnly(); }

__global__ void kernel(int *data) {
  __shared__ Counter counter;
  extern __shared__ int scalar;
  auto thread = threadIdx;
  cast<int, 1>(data);
#pragma unroll
  counter.value = scalar + thread.x;
#if __CUDA_ARCH__ >= 900
  __stcg(data, __ldca(data));
  asm volatile("st.global.u32 [%1], %0;" :: "r"(scalar) "l"(data));
#endif
#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1208
  __nv_atomic_fetch_add(data, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
#endif
}

void launch(int *data, size_t size, long wide) {
  register int threads = min(omp_get_max_threads(), 32);
  int narrowed[]{wide};
  // CHECK: dialect.cu:[[@LINE+2]]:{{[0-9]+}}: warning:
  // CHECK-NEXT: | kernel << <max(size, size), threads >> > (data);
  kernel << <max(size, size), threads >> > (data);
}
