// Methods run before the one that creates the stream, and after the one that destroys it.
#include <cstring>
#include <new>
#include "trap.cuh"

class engine {
 public:
  explicit engine(int* cells) : cells(cells) {
    store<<<1, 1>>>(cells, 1);  // wrong: store<<<1, 1, 0, stream>>>(cells, 1);
  }
  void load() {
    store<<<1, 1>>>(cells + 1, 2);  // wrong: store<<<1, 1, 0, stream>>>(cells + 1, 2);
  }
  void start() { cudaStreamCreate(&stream); }
  void work() { store<<<1, 1, 0, stream>>>(cells + 2, 4); }
  void stop() {
    cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
  }
  void save() {
    store<<<1, 1>>>(cells + 3, 8);  // wrong: store<<<1, 1, 0, stream>>>(cells + 3, 8);
  }

 private:
  int* cells;
  cudaStream_t stream;
};

int main() {
  int* cells = pinned_ints(4);
  alignas(engine) char storage[sizeof(engine)];
  std::memset(storage, 0x5a, sizeof storage);  // An uninitialised handle must not be null by luck.
  engine& machine = *new (storage) engine(cells);
  machine.load();
  machine.start();
  machine.work();
  machine.stop();
  machine.save();
  cudaDeviceSynchronize();
  return verdict(cells[0] + cells[1] + cells[2] + cells[3], 15);
}
