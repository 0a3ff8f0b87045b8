#pragma once
#include <cuda_runtime.h>

namespace engine {
class Queue {
 public:
  Queue(cudaStream_t handle);
  cudaStream_t native() const;
};
cudaStream_t activeStream();
} // namespace engine
