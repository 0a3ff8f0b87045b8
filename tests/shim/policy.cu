// The policies give the default policy's bits, on their own stream alone.
#include "testing.cuh"

#include <onstream/policy.hpp>
#include <onstream/transfer.hpp>

#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>

#include <vector>

constexpr int item_count = 100'000;

struct scatter_about {
  __device__ float operator()(int position) const {
    return static_cast<float>(position * 2654435761U >> 8) / 3;
  }
};

struct counting_resource {
  void *allocate(cudaStream_t queue, size_t bytes, size_t /*alignment*/) {
    ++allocations;
    return onstream::resource_ref{}.allocate(bytes, queue);
  }
  void deallocate(cudaStream_t queue, void *memory, size_t bytes, size_t /*alignment*/) {
    ++releases;
    onstream::resource_ref{}.deallocate(memory, bytes, queue);
  }

  int allocations = 0;
  int releases = 0;
};

template <class Policy> void fill_sorted(const Policy &policy, thrust::device_ptr<float> items) {
  thrust::tabulate(policy, items, items + item_count, scatter_about{});
  thrust::sort(policy, items, items + item_count);
}

int main() {
  const onstream::stream own = lone_stream();
  const onstream::stream other = lone_stream();
  thrust::device_vector<float> storage(item_count);
  const thrust::device_ptr<float> items = storage.data();
  const auto take_items = [&] {
    std::vector<float> copied(item_count);
    onstream::copy_n(items, item_count, copied.begin(), own);
    cudaMemsetAsync(items.get(), 0, item_count * sizeof(float), own);
    return copied;
  };

  fill_sorted(thrust::device, items);
  // Rounding makes this sum depend on the order of its terms.
  const float sum = thrust::reduce(items, items + item_count);
  const std::vector<float> sorted = take_items();

  occupy(cudaStreamLegacy, 300);
  occupy(other, 300);
  occupy(own);
  fill_sorted(onstream::policy(own), items);
  EXPECT(is_idle(own));
  EXPECT(thrust::reduce(onstream::policy(own), items, items + item_count) == sum);
  EXPECT(take_items() == sorted);

  occupy(own);
  fill_sorted(onstream::policy_nosync(own), items);
  EXPECT(is_busy(own));
  EXPECT(take_items() == sorted);
  EXPECT(is_busy(cudaStreamLegacy) && is_busy(other));

  replay(own, 2, [&] { fill_sorted(onstream::policy_nosync(own), items); });
  EXPECT(take_items() == sorted);

  counting_resource resource;
  fill_sorted(onstream::policy(own, resource), items);
  EXPECT(resource.allocations > 0 && resource.releases == resource.allocations);
  EXPECT(take_items() == sorted);
  return verdict();
}
