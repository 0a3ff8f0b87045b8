// Iterators and policies decide where a call runs and where its temporaries come from.
#include <thrust/device_ptr.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/reduce.h>
#include "trap.cuh"

enum { on_host = 1, on_device = 2 };

struct note_place {
  __host__ __device__ void operator()(int& cell) const {
#ifdef __CUDA_ARCH__
    cell = on_device;
#else
    cell = on_host;
#endif
  }
};

template <class Iterator>
void visit(Iterator first) {
  thrust::for_each(first, first + 1, note_place{});  // wrong: thrust::for_each(thrust::device, first, first + 1, note_place{});
}

int both_instantiations(int* cells) {
  visit(cells);
  visit(thrust::device_pointer_cast(cells + 1));
  return verdict(cells[0], on_host) || verdict(cells[1], on_device);
}

#define VISIT(first) thrust::for_each(first, first + 1, note_place{})  // wrong: #define VISIT(first) thrust::for_each(thrust::device, first, first + 1, note_place{})

int both_expansions(int* cells) {
  VISIT(thrust::device_pointer_cast(cells));
  VISIT(cells + 1);
  return verdict(cells[0], on_device) || verdict(cells[1], on_host);
}

// A policy with a stream does not compile for the device.
__host__ __device__ void visit_anywhere(int* cell) {
  thrust::for_each(thrust::device, cell, cell + 1, note_place{});
}

__global__ void visit_in_kernel(int* cell) { visit_anywhere(cell); }

int both_sides(int* cells) {
  visit_in_kernel<<<1, 1>>>(cells + 1);
  return final_verdict(cells + 1, on_device);
}

struct arena {
  using value_type = char;
  char* allocate(std::ptrdiff_t bytes) {
    ++allocations;
    return reinterpret_cast<char*>(device_ints(bytes));
  }
  void deallocate(char* memory, std::size_t) { cudaFree(memory); }
  int allocations = 0;
};

int own_allocator(int* cells, cudaStream_t stream) {
  arena scratch;
  thrust::reduce(thrust::cuda::par(scratch), cells, cells + 2);  // wrong: thrust::reduce(thrust::cuda::par.on(stream), cells, cells + 2);
  return verdict(scratch.allocations > 0, true);
}

int main() {
  int* cells = pinned_ints(2);
  return both_instantiations(cells) || both_expansions(cells) || both_sides(cells) ||
         own_allocator(cells, make_stream(cudaStreamDefault));
}
