// Some of the default-stream work cannot or may not be rewritten, so the rest must stay with it.
#include "trap.cuh"

void named_legacy(int* cells, cudaStream_t stream) {
  slow_store<<<1, 1, 0, cudaStreamLegacy>>>(cells, 1);
  copy_value<<<1, 1>>>(cells + 1, cells);  // wrong: copy_value<<<1, 1, 0, stream>>>(cells + 1, cells);
}

void exempt(int* cells) {
  slow_store<<<1, 1>>>(cells, 2);  // NOLINT
}

void calls_exempt(int* cells, cudaStream_t stream) {
  exempt(cells);
  copy_value<<<1, 1>>>(cells + 1, cells);  // wrong: copy_value<<<1, 1, 0, stream>>>(cells + 1, cells);
}

void zeroed_configuration(int* cells, cudaStream_t stream) {
  cudaLaunchConfig_t configuration = {};
  configuration.gridDim = configuration.blockDim = 1;
  cudaLaunchKernelEx(&configuration, slow_store, cells, 3);
  copy_value<<<1, 1>>>(cells + 1, cells);  // wrong: copy_value<<<1, 1, 0, stream>>>(cells + 1, cells);
}

struct settings {
  void* queue = nullptr;
};

void store_as_configured(int* cells, settings with) {
  slow_store<<<1, 1, 0, static_cast<cudaStream_t>(with.queue)>>>(cells, 4);
}

void null_at_run_time(int* cells, cudaStream_t stream) {
  store_as_configured(cells, {});
  copy_value<<<1, 1>>>(cells + 1, cells);  // wrong: copy_value<<<1, 1, 0, stream>>>(cells + 1, cells);
}

int main() {
  int* cells = pinned_ints(2);
  named_legacy(cells, make_stream(cudaStreamNonBlocking));
  if (final_verdict(cells + 1, 1)) return 1;
  calls_exempt(cells, make_stream(cudaStreamNonBlocking));
  if (final_verdict(cells + 1, 2)) return 1;
  zeroed_configuration(cells, make_stream(cudaStreamNonBlocking));
  if (final_verdict(cells + 1, 3)) return 1;
  null_at_run_time(cells, make_stream(cudaStreamNonBlocking));
  return final_verdict(cells + 1, 4);
}
