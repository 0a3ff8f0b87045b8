// RUN: %verify %s -rdc=true
__global__ void child(int* cells) { ++*cells; }

__global__ void parent(int* cells) {
  child<<<1, 1>>>(cells); // expect: cuda-default-stream none
  child<<<1, 1, 0, cudaStreamFireAndForget>>>(cells);
}
