// Linked with --wrap=main: runs a program on a stream that the default stream does not wait for.
#include <onstream/current.hpp>

extern "C" int realMain() asm("__real_main");
extern "C" int mainInScope() asm("__wrap_main");

int mainInScope() {
  cudaStream_t Stream;
  if (cudaStreamCreateWithFlags(&Stream, cudaStreamNonBlocking) != cudaSuccess)
    return 1;
  const onstream::scope OnStream(Stream);
  return realMain();
}
