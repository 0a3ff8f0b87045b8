// When a vector waits, what it is ordered with, and how the pool behaves under it.
#include "testing.cuh"

#include <onstream/device_vector.hpp>
#include <onstream/index.hpp>
#include <onstream/pool.hpp>
#include <onstream/transfer.hpp>

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <atomic>
#include <list>
#include <optional>
#include <sstream>
#include <thread>

using ordered = onstream::device_vector<int>;
using blocking = onstream::device_vector<int, onstream::blocking>;
using values = std::vector<int>;

constexpr onstream::device gpu{0};

// Constructed before the runtime starts, and so destroyed after it has shut down.
ordered static_ordered;
blocking static_blocking;

__global__ void add_to(int *out, const int *in, onstream::index_t item_count) {
  for (const onstream::index_t item : onstream::grid_stride_range(item_count))
    out[item] += in[item];
}

std::uint64_t reserved_bytes() {
  std::uint64_t bytes = 0;
  onstream::throw_on_error(cudaMemPoolGetAttribute(onstream::pool_handle(gpu),
                                                   cudaMemPoolAttrReservedMemCurrent, &bytes));
  return bytes;
}

void ordered_never_waits() {
  const onstream::stream own = lone_stream();
  occupy(own, 200);
  {
    ordered vector(8, own);
    vector.push_back(1);
    vector.insert(vector.begin(), 2, 5);
    vector.erase(vector.begin());
    ordered copied = vector;
    copied.shrink_to_fit();
  }
  EXPECT(is_busy(own));
  own.sync();
}

void ordered_waits_for_no_other_stream() {
  const onstream::stream busy = gpu.create_stream();
  const onstream::stream own = gpu.create_stream();
  occupy(busy, 200);
  {
    const ordered released_late(1000, busy);
  }
  EXPECT(ordered(1000, own)[999] == 0);
  EXPECT(is_busy(busy));
  busy.sync();
}

void blocking_waits_as_thrust_does() {
  const onstream::stream other = lone_stream();
  {
    std::optional<onstream::stream> own = lone_stream();
    occupy(other, 200);
    occupy(*own);
    blocking vector(8, *own);
    EXPECT(is_idle(*own));
    EXPECT(is_busy(other));
    occupy(*own);
    vector.assign(4, 1);
    EXPECT(is_idle(*own));
    own.reset();
    slow_store(other, vector.data().get(), 1);
  }
  EXPECT(is_idle(other));
}

void a_vector_without_a_stream_follows_scopes() {
  const onstream::stream outer = lone_stream();
  const onstream::scope on_outer{outer};
  ordered vector(2);
  slow_store(outer, vector.data().get(), 1);
  {
    const onstream::stream inner = lone_stream();
    const onstream::scope on_inner{inner};
    EXPECT(vector.stream().get() == inner.get());
    EXPECT(vector[0] == 1);
    slow_store(inner, vector.data().get() + 1, 2);
  }
  EXPECT(vector == values{1, 2});
}

void a_vector_orders_its_stream_with_a_scope() {
  const onstream::stream own = lone_stream();
  const onstream::stream visitor = lone_stream();
  ordered vector(2, own);
  const ordered ones(2, 1, own);
  slow_store(own, vector.data().get(), 4);
  const onstream::scope on_visitor{visitor};
  int *const items = vector.data().get();
  add_to<<<1, 2, 0, visitor>>>(items, ones.data().get(), 2);
  EXPECT(is_busy(own));
  EXPECT(vector[0] == 5);
  slow_store(visitor, items + 1, 6);
  EXPECT(vector[1] == 6);
}

void copies_order_two_streams() {
  const onstream::stream first = lone_stream();
  const onstream::stream second = lone_stream();
  ordered source(1, first);
  slow_store(first, source.data().get(), 7);
  ordered copied(source, second);
  EXPECT(copied[0] == 7);

  occupy(second);
  copied = source;
  source[0] = 8;
  EXPECT(copied[0] == 7);

  slow_store(first, source.data().get(), 9);
  copied[0] = source[0];
  EXPECT(copied[0] == 9);

  slow_store(first, source.data().get(), 10);
  copied = std::move(source);
  EXPECT(copied.stream().get() == second.get() && copied[0] == 10);
}

void per_thread_streams_are_told_apart() {
  const onstream::scope on_thread{cudaStreamPerThread};
  ordered vector(1);
  slow_store(cudaStreamPerThread, vector.data().get(), 3);
  std::thread([&] {
    const onstream::scope on_other_thread{cudaStreamPerThread};
    EXPECT(vector[0] == 3);
  }).join();
}

void threads_share_the_pool_and_a_constant_vector() {
  const ordered ones(1000, 1);
  std::atomic<int> right = 0;
  std::vector<std::thread> workers;
  for (int worker = 0; worker < 8; ++worker) {
    workers.emplace_back([&, worker] {
      const onstream::stream own = lone_stream();
      const onstream::scope on_own{own};
      for (int round = 0; round < 20; ++round) {
        ordered sums(ones.size(), worker);
        add_to<<<4, 64, 0, own>>>(sums.data().get(), ones.data().get(), 1000);
        right += sums == values(1000, worker + 1);
      }
    });
  }
  for (std::thread &worker : workers)
    worker.join();
  EXPECT(right == 8 * 20);
}

void the_pool_can_start_during_a_capture() {
  const onstream::stream captured = lone_stream();
  replay(captured, 1, [&] { const ordered scratch(2, captured); });
}

void a_graph_replays_vectors(onstream::stream_kind kind) {
  const onstream::stream captured = gpu.create_stream(kind);
  ordered sums(4);
  const onstream::scope on_captured{captured};
  replay(captured, 3, [&] {
    ordered scratch(2, 5);
    scratch.resize(4);
    add_to<<<1, 4, 0, onstream::current()>>>(sums.data().get(), scratch.data().get(), 4);
  });
  EXPECT(sums == values{15, 15, 0, 0});
}

void transfers_block_on_their_stream() {
  const onstream::stream own = lone_stream();
  ordered vector(3, own);
  const auto items = vector.begin();
  const std::list<short> linked{1, 2, 3};
  EXPECT(onstream::copy(linked.begin(), linked.end(), items, own) == vector.end());

  slow_store(own, vector.data().get(), 4);
  std::ostringstream text;
  onstream::copy(items, items + 3, std::ostream_iterator<int>{text, " "}, own);
  EXPECT(text.str() == "4 2 3 ");

  slow_store(own, vector.data().get(), 5);
  std::vector<double> negated(2);
  EXPECT(onstream::copy_n(thrust::make_transform_iterator(items, thrust::negate<int>{}), 2,
                          negated.begin(), own) == negated.end());
  EXPECT(negated == std::vector<double>{-5, -2});

  slow_store(own, vector.data().get(), 0);
  onstream::copy_n(thrust::counting_iterator<int>{6}, 3, items, own);
  EXPECT(is_idle(own) && vector == values{6, 7, 8});

  slow_store(own, vector.data().get(), 9);
  EXPECT(onstream::load(*items, own) == 9);
  slow_store(own, vector.data().get(), 10);
  onstream::element(items[1], own) = items[0];
  auto cell = onstream::element(items[1], own);
  EXPECT((cell += 5) == 15 && (cell -= 1) == 14 && (cell *= 3) == 42 && (cell /= 2) == 21);
  EXPECT((cell %= 8) == 5 && (cell <<= 3) == 40 && (cell >>= 1) == 20 && (cell |= 3) == 23);
  EXPECT((cell &= 14) == 6 && (cell ^= 3) == 5 && ++cell == 6 && cell-- == 6 && cell == 5);
}

struct counting_resource {
  void *allocate_async(size_t bytes, size_t /*alignment*/, cudaStream_t queue) {
    void *memory = nullptr;
    onstream::throw_on_error(cudaMallocAsync(&memory, bytes, queue));
    outstanding += bytes;
    return memory;
  }
  void deallocate_async(void *memory, size_t bytes, size_t /*alignment*/, cudaStream_t queue) {
    cudaFreeAsync(memory, queue);
    outstanding -= bytes;
  }

  size_t outstanding = 0;
};

void vectors_take_a_resource() {
  const onstream::stream own = lone_stream();
  counting_resource resource;
  {
    ordered vector(2, 1, {own, resource});
    const blocking copied = vector;
    vector.reserve(10);
    EXPECT(resource.outstanding == 12 * sizeof(int));
  }
  EXPECT(resource.outstanding == 0);
}

void the_pool_stays_warm_until_trimmed() {
  {
    const blocking released(1 << 24);
  }
  cudaDeviceSynchronize();
  const std::uint64_t warm = reserved_bytes();
  EXPECT(warm >= sizeof(int) << 24);
  {
    const ordered reused(1 << 24);
  }
  cudaDeviceSynchronize();
  EXPECT(reserved_bytes() == warm);
  onstream::trim_pool(gpu);
  EXPECT(reserved_bytes() == 0);
}

void memory_runs_out_gracefully() {
  size_t available = 0;
  size_t installed = 0;
  cudaMemGetInfo(&available, &installed);
  const size_t most = available / 10 * 6 / sizeof(int);

  ordered vector(2, 1);
  EXPECT(throws<std::bad_alloc>([&] { vector.resize(installed); }));
  EXPECT(throws<std::bad_alloc>([&] { vector.reserve(SIZE_MAX / 2); }));
  EXPECT(vector == values{1, 1});

  const onstream::stream busy = lone_stream();
  for (const size_t parts : {1, 100}) {
    {
      std::vector<ordered> released_late;
      for (size_t part = 0; part < parts; ++part)
        released_late.emplace_back(most / parts, onstream::no_init, busy);
      occupy(busy);
    }
    void *plain = nullptr;
    EXPECT(cudaMalloc(&plain, most * sizeof(int)) == cudaSuccess);
    cudaFree(plain);
  }
}

void the_pool_survives_a_reset() {
  {
    const ordered outlives(4);
    const blocking also_outlives(4);
    cudaDeviceReset();
  }
  EXPECT(ordered(2, 3) == values{3, 3});
}

int main() {
  the_pool_can_start_during_a_capture();
  a_graph_replays_vectors(onstream::stream_kind::blocking);
  a_graph_replays_vectors(onstream::stream_kind::non_blocking);
  ordered_never_waits();
  ordered_waits_for_no_other_stream();
  blocking_waits_as_thrust_does();
  a_vector_without_a_stream_follows_scopes();
  a_vector_orders_its_stream_with_a_scope();
  copies_order_two_streams();
  per_thread_streams_are_told_apart();
  threads_share_the_pool_and_a_constant_vector();
  transfers_block_on_their_stream();
  vectors_take_a_resource();
  the_pool_stays_warm_until_trimmed();
  if (!is_sanitized()) {
    memory_runs_out_gracefully();
    the_pool_survives_a_reset();
    static_ordered.resize(4);
    static_blocking.resize(4);
  }
  return verdict();
}
