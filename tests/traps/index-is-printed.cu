// %d takes four bytes, so a wider index shifts the arguments after it.
#include <unistd.h>
#include <cstddef>
#include "trap.cuh"

__global__ void announce(std::size_t count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;  // wrong: long i = (long)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count && i == 5) printf("%d %d\n", i, 42);
}

int main() {
  std::FILE* log = std::tmpfile();
  const int terminal = dup(STDOUT_FILENO);
  dup2(fileno(log), STDOUT_FILENO);
  announce<<<1, 8>>>(8);
  cudaDeviceSynchronize();
  std::fflush(stdout);
  dup2(terminal, STDOUT_FILENO);

  int index = 0, after = 0;
  std::rewind(log);
  return std::fscanf(log, "%d %d", &index, &after) != 2 || verdict(index, 5) || verdict(after, 42);
}
