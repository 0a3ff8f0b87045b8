// A static object picks up, after main, what main left running, through a handle that main made.
// flags: -lcublas
#include <cublas_v2.h>
#include <cstdlib>
#include "trap.cuh"

struct reporter {
  ~reporter() {
    float* values = reinterpret_cast<float*>(cells);
    cublasScopy(handle, 1, values, 1, values + 1, 1);
    copy_value<<<1, 1>>>(cells + 2, cells + 1);
    std::_Exit(final_verdict(cells + 2, 9));
  }
  int* cells;
  cublasHandle_t handle;
};

void start(reporter& last) {
  cublasCreate(&last.handle);
  slow_store<<<1, 1>>>(last.cells, 9);
}

int main() {
  int* cells = pinned_ints(3);
  // Made after the runtime has started, so that it ends before the runtime does.
  cublasHandle_t first;
  cublasCreate(&first);
  static reporter last{cells};
  start(last);
  return 1;
}
