#include "stages.h"

void relay(int* cells, cudaStream_t stream) { publish(cells, stream); }

int fetch(const int* cell) {
  int value = 0;
  cudaMemcpy(&value, cell, sizeof(int), cudaMemcpyDeviceToHost);
  return value;
}
