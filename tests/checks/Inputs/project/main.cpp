#include "grid.h"

int main() {
  int* cells = nullptr;
  int host = 0;
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  clear(cells);
  advance(cells);
  publish(cells, stream);
  cudaMemcpy(&host, cells, 4, cudaMemcpyDeviceToHost); // expect: cuda-default-stream
  return host;
}
