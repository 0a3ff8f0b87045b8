// Fails as written: the default stream does not wait for a non-blocking one.
#include "trap.cuh"

class solver {
 public:
  int solve() {
    slow_store<<<1, 1, 0, stream>>>(device, 9);
    int value = 0;
    cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost);  // right: cudaMemcpyAsync(&value, device, sizeof value, cudaMemcpyDeviceToHost, stream), cudaStreamSynchronize(stream);
    return value;
  }

 private:
  int* device = device_ints(1);
  cudaStream_t stream = make_stream(cudaStreamNonBlocking);
};

int main() { return verdict(solver().solve(), 9); }
