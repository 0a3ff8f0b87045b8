// Captures one call of the signal library, and replays it on signals that it has never seen.
#include "check.h"
#include "signal/peaks.h"

#include <vector>

int main() {
  constexpr size_t Length = 5000;
  constexpr int Threshold = 400;
  int *Signal, *Scratch, *Peaks;
  CHECK(cudaMalloc(&Signal, Length * sizeof(int)));
  CHECK(cudaMalloc(&Scratch, Length * sizeof(int)));
  CHECK(cudaMalloc(&Peaks, sizeof(int)));

  cudaStream_t Stream;
  cudaGraph_t Graph;
  cudaGraphExec_t Replay;
  CHECK(cudaStreamCreateWithFlags(&Stream, cudaStreamNonBlocking));
  CHECK(cudaStreamBeginCapture(Stream, cudaStreamCaptureModeGlobal));
  CHECK(countPeaks(Signal, Scratch, Length, Threshold, Peaks, Stream));
  CHECK(cudaStreamEndCapture(Stream, &Graph));
  CHECK(cudaGraphInstantiate(&Replay, Graph));

  size_t Mismatches = 0;
  for (const size_t Period : {601, 809, 1009}) {
    std::vector<int> Samples(Length);
    for (size_t I = 0; I < Length; ++I)
      Samples[I] = I * I % Period;
    int Expected = 0, Counted = 0;
    for (size_t I = 0; I < Length; ++I)
      Expected += smoothedAt(Samples.data(), I, Length) > Threshold;

    CHECK(cudaMemcpyAsync(Signal, Samples.data(), Length * sizeof(int), cudaMemcpyDefault, Stream));
    CHECK(cudaGraphLaunch(Replay, Stream));
    CHECK(cudaMemcpyAsync(&Counted, Peaks, sizeof Counted, cudaMemcpyDefault, Stream));
    CHECK(cudaStreamSynchronize(Stream));
    Mismatches += Counted != Expected;
  }
  return report(Mismatches);
}
