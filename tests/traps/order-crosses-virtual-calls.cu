// The calls name the base class; the work is in the overriders.
#include "trap.cuh"

struct layer {
  virtual void seed(int*) {}
  virtual void publish(int*, cudaStream_t) {}
};

struct copying_layer : layer {
  void seed(int* cells) override { slow_store<<<1, 1>>>(cells, 9); }
  void publish(int* cells, cudaStream_t stream) override {
    copy_value<<<1, 1>>>(cells + 1, cells);  // wrong: copy_value<<<1, 1, 0, stream>>>(cells + 1, cells);
  }
};

int run(layer& any) {
  int* cells = pinned_ints(2);
  any.seed(cells);
  any.publish(cells, make_stream(cudaStreamNonBlocking));
  return final_verdict(cells + 1, 9);
}

int main() {
  copying_layer copying;
  return run(copying);
}
