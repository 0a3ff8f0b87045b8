// The tempting replacement for thrust::device_vector: pooled, and waiting for nothing.
#pragma once
#include <thrust/device_ptr.h>

template <class T>
class naive_vector {
 public:
  // Its bytes all start as `filler`; anything but 0 stands for memory that was not initialised.
  naive_vector(int count, cudaStream_t stream, int filler = 0) : count(count), stream(stream) {
    cudaMallocAsync(&memory, count * sizeof(T), stream);
    cudaMemsetAsync(memory, filler, count * sizeof(T), stream);
  }
  naive_vector(const naive_vector&) = delete;
  ~naive_vector() { cudaFreeAsync(memory, stream); }

  thrust::device_ptr<T> data() const { return thrust::device_ptr<T>(memory); }
  thrust::device_ptr<T> begin() const { return data(); }
  thrust::device_ptr<T> end() const { return data() + count; }

 private:
  T* memory = nullptr;
  int count;
  cudaStream_t stream;
};
