// Compiler and build settings. Every header that needs no Thrust is C++11, and is included after
// legacy code's macros and `using namespace std`. Those headers therefore avoid short names, and
// standard headers that declare std::size, std::byte or a max(), such as <string> and <limits>.
#pragma once

#include <cuda_runtime_api.h>

#ifdef __CUDACC__
#define ONSTREAM_HOST_DEVICE __host__ __device__
#else
#define ONSTREAM_HOST_DEVICE
#endif

// Lets the next __host__ __device__ template call functions that exist on one side only.
#ifdef __NVCC__
#define ONSTREAM_ANY_EXECUTION_SPACE _Pragma("nv_exec_check_disable")
#else
#define ONSTREAM_ANY_EXECUTION_SPACE
#endif

// One definition for the whole process, even among libraries built with -fvisibility=hidden.
#define ONSTREAM_PROCESS_WIDE __attribute__((visibility("default")))

// Whatever depends on the default-stream mode lives in the inline namespace ONSTREAM_UNIT, so that
// units of both modes can be linked together. The runtime's own macro is tested because nvcc
// ignores a CUDA_API_PER_THREAD_DEFAULT_STREAM that is defined in the source file.
#ifdef __CUDART_API_PER_THREAD_DEFAULT_STREAM
#define ONSTREAM_UNIT per_thread_unit
#define ONSTREAM_UNIT_STREAM cudaStreamPerThread
#else
#define ONSTREAM_UNIT legacy_unit
#define ONSTREAM_UNIT_STREAM cudaStreamLegacy
#endif
