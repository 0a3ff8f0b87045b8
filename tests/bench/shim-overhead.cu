// What a call through the shim costs beside the call that it replaces, and how long a new vector
// waits behind another stream's kernel.
#include <onstream/onstream.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

__global__ void nothing() {}

__global__ void spin(unsigned long long nanoseconds) {
  const auto now = [] {
    unsigned long long time = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
  };
  for (const auto start = now(); now() - start < nanoseconds;)
    __nanosleep(1000);
}

template <class Action> double microseconds(Action action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
      .count();
}

double median(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  return samples[samples.size() / 2];
}

/// Batches of the two calls alternate, so that both meet the same clocks and caches.
template <class Raw, class Shim> void compare(const char *name, Raw raw, Shim shim) {
  constexpr int calls = 100;
  const auto per_call = [](auto call) {
    return microseconds([&] {
             for (int repeat = 0; repeat < calls; ++repeat)
               call();
             onstream::throw_on_error(cudaDeviceSynchronize());
           }) /
           calls;
  };
  std::vector<double> raw_times;
  std::vector<double> shim_times;
  for (int batch = 0; batch < 101; ++batch) {
    raw_times.push_back(per_call(raw));
    shim_times.push_back(per_call(shim));
  }
  onstream::throw_on_error(cudaGetLastError());
  std::printf("  %-28s raw %7.2f us  shim %7.2f us  ratio %.3f\n", name, median(raw_times),
              median(shim_times), median(shim_times) / median(raw_times));
}

/// The raw calls are the originals on the default stream, whatever `current()` is.
void compare_calls(const char *heading) {
  constexpr size_t most = 1 << 20;
  onstream::device_vector<char, onstream::blocking> storage(2 * most);
  char *const device = storage.data().get();
  std::vector<char> pageable(most);
  char *pinned = nullptr;
  onstream::throw_on_error(cudaMallocHost(&pinned, most));

  std::printf("%s\n", heading);
  compare(
      "launch", [] { nothing<<<1, 1>>>(); }, [] { nothing<<<1, 1, 0, onstream::current()>>>(); });
  for (const size_t bytes : {size_t{256}, most}) {
    std::printf(" %zu bytes\n", bytes);
    const auto compare_copy = [&](const char *name, void *to, const void *from,
                                  cudaMemcpyKind kind) {
      compare(
          name, [&] { cudaMemcpy(to, from, bytes, kind); },
          [&] { onstream::memcpy(to, from, bytes, kind, onstream::current()); });
    };
    compare(
        "memset", [&] { cudaMemset(device, 0, bytes); },
        [&] { onstream::memset(device, 0, bytes, onstream::current()); });
    compare_copy("device to device", device + most, device, cudaMemcpyDeviceToDevice);
    compare_copy("pinned to device", device, pinned, cudaMemcpyHostToDevice);
    compare_copy("device to pinned", pinned, device, cudaMemcpyDeviceToHost);
    compare_copy("pageable to device", device, pageable.data(), cudaMemcpyHostToDevice);
    compare_copy("device to pageable", pageable.data(), device, cudaMemcpyDeviceToHost);
  }
  cudaFreeHost(pinned);
}

/// Times a vector of eight elements until they are initialised.
template <class Create> void create_behind_kernel(const char *name, Create create) {
  const onstream::stream busy = onstream::device{0}.create_stream();
  const onstream::stream own = onstream::device{0}.create_stream();
  std::vector<double> times;
  for (int round = 0; round < 5; ++round) {
    spin<<<1, 1, 0, busy>>>(100'000'000);
    decltype(create(own)) vector;
    times.push_back(microseconds([&] {
      vector = create(own);
      own.sync();
    }));
    busy.sync();
  }
  std::printf("  %-28s first %9.1f us  median %9.1f us\n", name, times.front(), median(times));
}

int main() {
  std::printf("a small vector behind a 100 ms kernel on another stream\n");
  create_behind_kernel("ordered",
                       [](cudaStream_t own) { return onstream::device_vector<int>(8, own); });
  create_behind_kernel("blocking", [](cudaStream_t own) {
    return onstream::device_vector<int, onstream::blocking>(8, own);
  });
  create_behind_kernel("Thrust", [](cudaStream_t) { return thrust::device_vector<int>(8); });

  compare_calls("with no scope");
  const onstream::stream own = onstream::device{0}.create_stream();
  const onstream::scope on_own{own};
  compare_calls("in a scope");
}
