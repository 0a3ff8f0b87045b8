// A running kernel awaits the host, so a wait that the rewrite adds is a deadlock.
#include "trap.cuh"

int main() {
  int* cells = pinned_ints(2);
  int* device = device_ints(2);
  await_flag<<<1, 1>>>(cells + 1, cells);
  cudaMemset(device, 0, sizeof(int));  // wrong: cudaMemsetAsync(device, 0, sizeof(int)), cudaStreamSynchronize(0);
  cudaMemcpy(device + 1, device, sizeof(int), cudaMemcpyDeviceToDevice);
  *static_cast<volatile int*>(cells) = 1;
  return final_verdict(cells + 1, 1);
}
