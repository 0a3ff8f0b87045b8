// An event and the work that it stands for must stay on one stream.
#include "trap.cuh"

cudaEvent_t make_event() {
  cudaEvent_t event;
  cudaEventCreate(&event);
  return event;
}

void produce(int* cell, cudaStream_t stream) {
  slow_store<<<1, 1>>>(cell, 1);  // wrong: slow_store<<<1, 1, 0, stream>>>(cell, 1);
}

int caller_records() {
  int* cell = pinned_ints(1);
  const cudaEvent_t done = make_event();
  produce(cell, make_stream(cudaStreamNonBlocking));
  cudaEventRecord(done);
  cudaEventSynchronize(done);
  return verdict(*cell, 1);
}

void follow_default_stream(cudaEvent_t fence, cudaStream_t stream) {
  cudaEventRecord(fence, 0);  // wrong: cudaEventRecord(fence, stream);
  cudaStreamWaitEvent(stream, fence);
}

void seed(int* cell) { slow_store<<<1, 1>>>(cell, 2); }

int callee_bridges() {
  int* cells = pinned_ints(2);
  cudaStream_t side = make_stream(cudaStreamNonBlocking);
  seed(cells);
  follow_default_stream(make_event(), side);
  copy_value<<<1, 1, 0, side>>>(cells + 1, cells);
  return final_verdict(cells + 1, 2);
}

void consume(int* cells, cudaStream_t stream) {
  copy_value<<<1, 1>>>(cells + 1, cells);  // wrong: copy_value<<<1, 1, 0, stream>>>(cells + 1, cells);
}

int default_stream_awaits_event() {
  int* cells = pinned_ints(2);
  const cudaEvent_t ready = make_event();
  cudaStream_t producer = make_stream(cudaStreamNonBlocking);
  slow_store<<<1, 1, 0, producer>>>(cells, 3);
  cudaEventRecord(ready, producer);
  cudaStreamWaitEvent(0, ready);
  consume(cells, make_stream(cudaStreamNonBlocking));
  return final_verdict(cells + 1, 3);
}

int main() { return caller_records() || callee_bridges() || default_stream_awaits_event(); }
