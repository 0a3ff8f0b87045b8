// Included ahead of every file that nvcc compiles: what nvcc provides and Clang does not. The code
// is only ever parsed, so functions are declared and not defined.
#pragma once
#pragma clang system_header

// These two choose a compiler's extensions, once. They must choose Clang's.
#if defined(__CUDA__) && __has_include(<cuda/std/__cccl/compiler.h>)
#include <cuda/std/__cccl/compiler.h>
#endif
#if defined(__CUDA__) && __has_include(<nv/target>)
#include <nv/target>
#endif

#define __NVCC__ 1
#define __NVCC_DIAG_PRAGMA_SUPPORT__ 1
#define __CUDACC_VER_MAJOR__ __STREAMTIDY_CUDA_MAJOR__
#define __CUDACC_VER_MINOR__ __STREAMTIDY_CUDA_MINOR__
#define __CUDACC_VER_BUILD__ 0
#define __CUDA_API_VER_MAJOR__ __CUDACC_VER_MAJOR__
#define __CUDA_API_VER_MINOR__ __CUDACC_VER_MINOR__
#define __CUDA_ARCH_LIST__ __STREAMTIDY_ARCH_LIST__

#ifdef __CUDA__

#include <math.h>
#include <time.h>
#ifdef __CUDA_ARCH__
#define CUDA_DOUBLE_MATH_FUNCTIONS 1
#include <assert.h>
#include <new>
#include <stdio.h>
#endif

#ifdef __STREAMTIDY_PLAIN_SHARED__
#undef __shared__
#define __shared__ __attribute__((annotate("shared")))
#endif

// Clang ignores this attribute in CUDA, which would leave a host variable.
#undef __managed__
#define __managed__ __attribute__((device))

#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false

// Clang has these for the device alone.
#define __STREAMTIDY_MIN_MAX(Result, Left, Right)                                                  \
  __host__ Result min(Left, Right);                                                                \
  __host__ Result max(Left, Right);
#define __STREAMTIDY_MIXED_MIN_MAX(Narrow, Wide)                                                   \
  __STREAMTIDY_MIN_MAX(Narrow, Narrow, Narrow)                                                     \
  __STREAMTIDY_MIN_MAX(Wide, Wide, Wide)                                                           \
  __STREAMTIDY_MIN_MAX(Wide, Narrow, Wide)                                                         \
  __STREAMTIDY_MIN_MAX(Wide, Wide, Narrow)
__STREAMTIDY_MIXED_MIN_MAX(int, unsigned)
__STREAMTIDY_MIXED_MIN_MAX(long, unsigned long)
__STREAMTIDY_MIXED_MIN_MAX(long long, unsigned long long)
__STREAMTIDY_MIXED_MIN_MAX(float, double)
#undef __STREAMTIDY_MIXED_MIN_MAX
#undef __STREAMTIDY_MIN_MAX

#endif // __CUDA__
