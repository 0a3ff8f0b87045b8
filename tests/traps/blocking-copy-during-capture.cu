// The upload is meant to happen now, beside the capture; a captured stream cannot be waited for.
#include "trap.cuh"

void record(int* cell, int* table, cudaStream_t stream) {
  const int seed = 9;
  cudaMemcpy(table, &seed, sizeof seed, cudaMemcpyHostToDevice);  // wrong: cudaMemcpyAsync(table, &seed, sizeof seed, cudaMemcpyHostToDevice, stream), cudaStreamSynchronize(stream);
  copy_value<<<1, 1, 0, stream>>>(cell, table);
}

int main() {
  int* cell = pinned_ints(1);
  int* table = device_ints(1);
  cudaStream_t stream = make_stream(cudaStreamNonBlocking);
  cudaGraph_t graph;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
  record(cell, table, stream);
  if (verdict(cudaStreamEndCapture(stream, &graph), cudaSuccess)) return 1;
  cudaGraphExec_t replay;
  cudaGraphInstantiate(&replay, graph);
  cudaGraphLaunch(replay, stream);
  return final_verdict(cell, 9);
}
