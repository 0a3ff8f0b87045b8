// Which moves to a stream at hand lose an ordering.
// RUN: %verify %s
#include <cuda_runtime.h>
#include <thread>

__global__ void touch(int* cells) { ++*cells; }
__global__ void spin(volatile int* flag) {
  while (*flag == 0) {}
}
static void stay(int* cells) { touch<<<1, 1, 0, cudaStreamLegacy>>>(cells); }
void elsewhere(int* cells);

static void afterDefault(int* cells, cudaStream_t stream) {
  touch<<<1, 1>>>(cells); // expect: cuda-default-stream unsafe
  // NOTE: [[@LINE+6]]:3: note: the fix is unsafe: it is ordered with this work, which stays
}
static void afterWait(int* cells, cudaStream_t stream) {
  touch<<<1, 1>>>(cells); // expect: cuda-default-stream
}
void callers(int* cells, cudaStream_t stream) {
  stay(cells);
  afterDefault(cells, stream);
  cudaDeviceSynchronize();
  afterWait(cells, stream);
}

static void beforeDefault(int* cells, cudaStream_t stream) {
  touch<<<1, 1>>>(cells); // expect: cuda-default-stream unsafe
}
static void finishes(int* cells, int* host, cudaStream_t stream) {
  touch<<<1, 1>>>(cells);                             // expect: cuda-default-stream
  cudaMemcpy(host, cells, 4, cudaMemcpyDeviceToHost); // expect: cuda-default-stream
}
void consumers(int* cells, int* host, cudaStream_t stream) {
  finishes(cells, host, stream);
  stay(cells);
  cudaDeviceSynchronize();
  beforeDefault(cells, stream);
  stay(cells);
}

static void awaitsEvent(int* cells, cudaEvent_t done, cudaStream_t stream) {
  touch<<<1, 1>>>(cells); // expect: cuda-default-stream
  cudaEventRecord(done);  // expect: cuda-default-stream
  cudaEventSynchronize(done);
}
void afterEvent(int* cells, cudaEvent_t done, cudaStream_t stream) {
  awaitsEvent(cells, done, stream);
  stay(cells);
}

static void onBlocking(int* cells, cudaStream_t stream) {
  touch<<<1, 1>>>(cells); // expect: cuda-default-stream
}
void blockingStream(int* cells) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  stay(cells);
  onBlocking(cells, stream);
  stay(cells);
}

static void inTurn(int* cells, cudaStream_t stream) {
  touch<<<1, 1>>>(cells); // expect: cuda-default-stream unsafe
}
void eachOnItsOwn(int* cells, cudaStream_t* streams) {
  for (int i = 0; i < 2; ++i) inTurn(cells, streams[i]);
}

void unknownCallee(int* cells, cudaStream_t stream) {
  touch<<<1, 1>>>(cells); // expect: cuda-default-stream unsafe
  elsewhere(cells);
}

void memberUnderNolint(int* cells, cudaStream_t stream) {
  touch<<<1, 1>>>(cells); // expect: cuda-default-stream unsafe
  cudaDeviceSynchronize();
  touch<<<1, 1>>>(cells); // NOLINT
}

void privateStream(int* cells) {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  touch<<<1, 1>>>(cells); // expect: cuda-default-stream unsafe
  cudaStreamSynchronize(stream);
}

void otherDevice(int* cells, cudaStream_t stream) {
  cudaSetDevice(1);
  touch<<<1, 1>>>(cells); // expect: cuda-default-stream unsafe
}

static void onSecondDevice(int* cells) {
  cudaSetDevice(1);
  touch<<<1, 1>>>(cells); // expect: cuda-default-stream
  cudaDeviceSynchronize();
}
void scopeOverOtherDevice(int* cells, cudaStream_t stream) {
  touch<<<1, 1>>>(cells); // expect: cuda-default-stream unsafe
  onSecondDevice(cells);
}

static void release(cudaStream_t stream) { cudaStreamDestroy(stream); }
void destroyedByHelper(int* cells, cudaStream_t stream) {
  release(stream);
  touch<<<1, 1>>>(cells); // expect: cuda-default-stream unsafe
}

void duringCapture(int* cells, int* host, cudaStream_t stream, cudaGraph_t* graph) {
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
  cudaMemcpy(host, cells, 4, cudaMemcpyDeviceToHost); // expect: cuda-default-stream unsafe
  cudaStreamEndCapture(stream, graph);
}

void signalsKernel(int* flag, cudaStream_t stream) {
  spin<<<1, 1, 0, stream>>>(flag);
  cudaMemset(flag, 1, 4); // expect: cuda-default-stream unsafe
}

static void work(int* cells) { touch<<<1, 1>>>(cells); } // expect: cuda-default-stream
void worker(int* cells, cudaStream_t stream) {
  touch<<<1, 1>>>(cells); // expect: cuda-default-stream unsafe
  std::thread(work, cells).join();
}

static void descend(int* cells, int depth) {
  touch<<<1, 1>>>(cells); // expect: cuda-default-stream
  if (depth) descend(cells, depth - 1);
}
// FIXED-LABEL: void recursion
// FIXED-NEXT: const onstream::scope stream_scope{stream};
void recursion(int* cells, cudaStream_t stream) {
  descend(cells, 3);
  touch<<<1, 1>>>(cells); // expect: cuda-default-stream
}

// The plugin sees one unit, so it moves only what is on the stream already or cannot be called
// from outside; and it applies a group whole.
// TIDY-LABEL: void recursion
// TIDY: touch<<<1, 1>>>(cells);
// TIDY-LABEL: void alreadyOnIt
// TIDY-NEXT: const onstream::scope stream_scope{stream};
// TIDY-NEXT: onstream::memset(cells, 0, 4, stream);
void alreadyOnIt(int* cells, cudaStream_t stream) {
  cudaMemset(cells, 0, 4); // expect: cuda-default-stream
  touch<<<1, 1, 0, stream>>>(cells);
  work(cells);
}
