// A lambda runs when it is called, not where it is written, and sees only what it captures.
#include <functional>
#include "trap.cuh"

void captures_no_stream(int* cells, cudaStream_t stream) {
  const auto seed = [cells] { slow_store<<<1, 1>>>(cells, 1); };
  seed();
  copy_value<<<1, 1>>>(cells + 1, cells);  // wrong: copy_value<<<1, 1, 0, stream>>>(cells + 1, cells);
}

std::function<void()> deferred(int* cells, cudaStream_t stream) {
  return [=] {
    copy_value<<<1, 1>>>(cells + 1, cells);  // wrong: copy_value<<<1, 1, 0, stream>>>(cells + 1, cells);
  };
}

int called_later() {
  int* cells = pinned_ints(2);
  const std::function<void()> publish = deferred(cells, make_stream(cudaStreamNonBlocking));
  slow_store<<<1, 1>>>(cells, 2);
  publish();
  return final_verdict(cells + 1, 2);
}

int stored_with_a_stream_parameter() {
  int* cells = pinned_ints(2);
  const std::function<void(cudaStream_t)> publish = [cells](cudaStream_t stream) {
    copy_value<<<1, 1>>>(cells + 1, cells);  // wrong: copy_value<<<1, 1, 0, stream>>>(cells + 1, cells);
  };
  slow_store<<<1, 1>>>(cells, 3);
  publish(make_stream(cudaStreamNonBlocking));
  return final_verdict(cells + 1, 3);
}

int main() {
  int* cells = pinned_ints(2);
  captures_no_stream(cells, make_stream(cudaStreamNonBlocking));
  return final_verdict(cells + 1, 1) || called_later() || stored_with_a_stream_parameter();
}
