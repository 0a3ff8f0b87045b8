// RUN: %verify %s
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>
#include <thrust/transform.h>
#include <vector>

__global__ void touch(int* cells) { ++*cells; }

// FIXED-LABEL: int pipeline
int pipeline(int count) {
  thrust::device_vector<int> keys(count), doubled(count); // expect: cuda-device-vector
  // FIXED: onstream::device_vector<int> keys(count, onstream::no_init), doubled(count, onstream::no_init);
  thrust::device_vector<int> zeros(count); // expect: cuda-device-vector
  // FIXED: onstream::device_vector<int> zeros(count);
  thrust::sequence(keys.begin(), keys.end()); // expect: cuda-thrust-policy
  thrust::transform(keys.begin(), keys.end(), zeros.begin(), doubled.begin(), thrust::plus<int>()); // expect: cuda-thrust-policy
  return thrust::reduce(doubled.begin(), doubled.end()); // expect: cuda-thrust-policy
}

// FIXED-LABEL: void kernelMayStillRun
void kernelMayStillRun(cudaStream_t stream) {
  thrust::device_vector<int> cells(1); // expect: cuda-device-vector
  // FIXED-NEXT: onstream::device_vector<int, onstream::blocking> cells(1, stream);
  touch<<<1, 1, 0, stream>>>(thrust::raw_pointer_cast(cells.data()));
}

using Vector = thrust::device_vector<int>;
// FIXED: using Vector = onstream::device_vector<int, onstream::blocking>;
struct Grid {
  Vector cells; // expect: cuda-device-vector
};
static int first(const thrust::device_vector<int>& cells) { return cells[0]; }
// FIXED: static int first(const onstream::device_vector<int, onstream::blocking>& cells)
static std::vector<thrust::device_vector<int>> several(const Grid& grid) { return {grid.cells}; }
// FIXED: std::vector<onstream::device_vector<int, onstream::blocking>> several
template <class Any> static Any copyOf(const Any& original) {
  Any copy = original; // expect: cuda-device-vector
  return copy;
}

int flows() {
  Grid grid{Vector(4)};
  thrust::device_vector<int>::iterator start = grid.cells.begin();
  // FIXED: thrust::device_vector<int>::iterator start
  const thrust::host_vector<int> host = copyOf(grid.cells);
  return first(several(grid)[0]) + host[0] + (grid.cells.end() - start);
}

// What is returned must not take the stream along.
// FIXED: static onstream::device_vector<float, onstream::blocking> made(cudaStream_t stream) {
// FIXED-NEXT: const onstream::scope stream_scope{stream};
// FIXED-NEXT: onstream::device_vector<float, onstream::blocking> result(4);
static thrust::device_vector<float> made(cudaStream_t stream) {
  thrust::device_vector<float> result(4); // expect: cuda-device-vector
  return result;
}
float user(cudaStream_t stream) { return made(stream).size(); }

void unrelated(thrust::device_vector<int>& borrowed) { borrowed.clear(); }
// FIXED: void unrelated(thrust::device_vector<int>& borrowed)

void outside(thrust::device_vector<int>& cells);
void escapes() {
  thrust::device_vector<int> cells(4); // expect: cuda-device-vector none
  // NOTE: no fix: the type reaches this declaration, whose definition is out of sight
  outside(cells);
}

void ownAllocator() {
  thrust::device_vector<int, thrust::device_allocator<int>> cells; // expect: cuda-device-vector none
}
