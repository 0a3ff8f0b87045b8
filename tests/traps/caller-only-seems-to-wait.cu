// Something stands between the caller's work and the callee's, but it is no host wait.
#include "trap.cuh"

void after_branch(int* cells, cudaStream_t stream) {
  copy_value<<<1, 1>>>(cells + 1, cells);  // wrong: copy_value<<<1, 1, 0, stream>>>(cells + 1, cells);
}

int wait_in_branch(bool verbose) {
  int* cells = pinned_ints(2);
  slow_store<<<1, 1>>>(cells, 1);
  if (verbose) cudaDeviceSynchronize();
  after_branch(cells, make_stream(cudaStreamNonBlocking));
  return final_verdict(cells + 1, 1);
}

void after_device_copy(int* cells, cudaStream_t stream) {
  copy_value<<<1, 1>>>(cells + 1, cells);  // wrong: copy_value<<<1, 1, 0, stream>>>(cells + 1, cells);
}

int memset_and_device_copy() {
  int* cells = pinned_ints(2);
  int* scratch = device_ints(2);
  slow_store<<<1, 1>>>(cells, 2);
  cudaMemset(scratch, 0, sizeof(int));
  cudaMemcpy(scratch + 1, scratch, sizeof(int), cudaMemcpyDeviceToDevice);
  after_device_copy(cells, make_stream(cudaStreamNonBlocking));
  return final_verdict(cells + 1, 2);
}

void after_other_wait(int* cells, cudaStream_t stream) {
  copy_value<<<1, 1>>>(cells + 1, cells);  // wrong: copy_value<<<1, 1, 0, stream>>>(cells + 1, cells);
}

int wait_for_another_stream() {
  int* cells = pinned_ints(2);
  slow_store<<<1, 1>>>(cells, 3);
  cudaStreamSynchronize(make_stream(cudaStreamNonBlocking));
  after_other_wait(cells, make_stream(cudaStreamNonBlocking));
  return final_verdict(cells + 1, 3);
}

void after_null_free(int* cells, cudaStream_t stream) {
  copy_value<<<1, 1>>>(cells + 1, cells);  // wrong: copy_value<<<1, 1, 0, stream>>>(cells + 1, cells);
}

int free_nothing(int* scratch) {
  int* cells = pinned_ints(2);
  slow_store<<<1, 1>>>(cells, 4);
  cudaFree(scratch);
  after_null_free(cells, make_stream(cudaStreamNonBlocking));
  return final_verdict(cells + 1, 4);
}

int main() {
  return wait_in_branch(false) || memset_and_device_copy() || wait_for_another_stream() ||
         free_nothing(nullptr);
}
