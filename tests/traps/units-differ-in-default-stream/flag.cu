// flags: --default-stream per-thread
#include "trap.cuh"

void raise_flag(int* flag) {
  store<<<1, 1>>>(flag, 1);  // wrong: store<<<1, 1, 0, cudaStreamLegacy>>>(flag, 1);
}
