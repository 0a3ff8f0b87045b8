// A stream nearby cannot be named at the launch, or an added line cannot stand there.
// The tempting rewrites of this file do not compile.
#include "trap.cuh"

struct holder {
  static void from_static_method(int* cell) { store<<<1, 1>>>(cell, 1); }
  cudaStream_t stream;
};

void unnamed(int* cell, cudaStream_t) { store<<<1, 1>>>(cell, 2); }

void shadowed(int* cell, cudaStream_t stream) {
  for (int stream = 3; stream < 4; ++stream) store<<<1, 1>>>(cell, stream);
}

void helper(int* cell) { store<<<1, 1>>>(cell, 4); }

void names_are_taken(int* cell, cudaStream_t stream) {
  const int scope = 1, onstream = 2, current = 3;
  if (scope + onstream == current) helper(cell);
}

void jumps_past_the_stream(int* cell, bool skip) {
  cudaStream_t stream;
  if (skip) goto done;
  cudaStreamCreate(&stream);
  helper(cell);
  cudaStreamSynchronize(stream);
  cudaStreamDestroy(stream);
done:
  cudaDeviceSynchronize();
}

int main() {
  int* cells = pinned_ints(5);
  holder::from_static_method(cells);
  cudaDeviceSynchronize();
  unnamed(cells + 1, make_stream(cudaStreamDefault));
  cudaDeviceSynchronize();
  shadowed(cells + 2, make_stream(cudaStreamDefault));
  cudaDeviceSynchronize();
  names_are_taken(cells + 3, make_stream(cudaStreamDefault));
  cudaDeviceSynchronize();
  jumps_past_the_stream(cells + 4, false);
  return verdict(cells[0] + cells[1] + cells[2] + cells[3] + cells[4], 14);
}
