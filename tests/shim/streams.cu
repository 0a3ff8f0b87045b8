// Streams, events and indices: what needs a GPU and no Thrust.
#include "testing.cuh"

#include <onstream/current.hpp>
#include <onstream/event.hpp>
#include <onstream/index.hpp>
#include <onstream/narrow.hpp>
#include <onstream/shared_stream.hpp>

#include <future>
#include <string>
#include <utility>

constexpr onstream::device gpu{0};

__managed__ int cells[2];
__managed__ unsigned long long tally;

__global__ void copy_cell() { cells[1] = cells[0]; }

__global__ void add_last_index() {
  if (onstream::thread_index_x() == onstream::grid_stride_x() - 1)
    tally = onstream::thread_index_x();
}

__global__ void add_positions() {
  atomicAdd(&tally, (onstream::thread_index_z() * onstream::grid_stride_y()) +
                        onstream::thread_index_y() + onstream::grid_stride_z());
}

__global__ void count_from(onstream::index_t first, onstream::index_t item_count) {
  for (const onstream::index_t item : onstream::grid_stride_range(item_count))
    if (item >= first)
      atomicAdd(&tally, 1);
}

__global__ void store_narrowed(onstream::index_t wide) { cells[0] = onstream::narrow<int>(wide); }

unsigned long long take_tally() {
  cudaDeviceSynchronize();
  return std::exchange(tally, 0);
}

unsigned flags_of(onstream::stream_ref queue) {
  unsigned flags = 0;
  onstream::throw_on_error(cudaStreamGetFlags(queue, &flags));
  return flags;
}

void streams_are_blocking_unless_asked() {
  onstream::stream made = onstream::stream::create(gpu);
  EXPECT(flags_of(made) == cudaStreamDefault);
  made = gpu.create_stream(onstream::stream_kind::non_blocking);
  EXPECT(flags_of(made) == cudaStreamNonBlocking);
}

void events_order_streams() {
  const onstream::stream producer = lone_stream();
  const onstream::stream consumer = lone_stream();
  const onstream::event start = gpu.create_event(onstream::event_kind::timed);
  const onstream::event stored = onstream::event::create(gpu, onstream::event_kind::timed);
  start.record(producer);
  slow_store(producer, cells, 3);
  stored.record(producer);
  stored.precede(consumer);
  const onstream::scope on_consumer{consumer};
  copy_cell<<<1, 1, 0, onstream::current()>>>();
  EXPECT(is_busy(consumer));
  consumer.sync();
  EXPECT(cells[1] == 3);
  EXPECT(stored.milliseconds_since(start) > 10);
}

void errors_name_the_cause_and_the_caller() {
  std::string message;
  const int line = __LINE__ + 2;
  try {
    onstream::device{999}.create_stream();
  } catch (const onstream::cuda_error &failure) {
    message = failure.what();
  }
  EXPECT(message.find("streams.cu:" + std::to_string(line) + ": cudaErrorInvalidDevice") !=
         std::string::npos);
}

void indices_pass_four_billion() {
  constexpr onstream::index_t item_count = (onstream::index_t{1} << 32) + 1024;
  add_last_index<<<onstream::grid_for(item_count, 1024), 1024>>>();
  EXPECT(take_tally() == item_count - 1);
  count_from<<<1000, 999>>>(item_count - 5, item_count);
  EXPECT(take_tally() == 5);
}

void indices_cover_y_and_z() {
  add_positions<<<dim3(1, 2, 3), dim3(1, 4, 5)>>>();
  EXPECT(take_tally() == (120 * 119 / 2) + (120 * 15));
}

void the_shared_stream_is_one_until_a_reset() {
  cudaStream_t shared = onstream::shared_stream(gpu);
  EXPECT(std::async([] { return onstream::shared_stream(gpu).get(); }).get() == shared);
  replay(shared, 1, [&] { EXPECT(onstream::shared_stream(gpu).get() == shared); });
  cudaDeviceReset();
  occupy(onstream::shared_stream(gpu), 1);
  EXPECT(flags_of(onstream::shared_stream(gpu)) == cudaStreamDefault);
}

/// Leaves the device unusable.
void narrow_traps_on_the_device() {
  store_narrowed<<<1, 1>>>(-5);
  EXPECT(cudaDeviceSynchronize() == cudaSuccess);
  store_narrowed<<<1, 1>>>(onstream::index_t{1} << 31);
  EXPECT(cudaDeviceSynchronize() == cudaErrorLaunchFailure);
}

int main() {
  streams_are_blocking_unless_asked();
  events_order_streams();
  indices_cover_y_and_z();
  if (!is_sanitized())
    indices_pass_four_billion();
  the_shared_stream_is_one_until_a_reset();
  if (is_sanitized())
    return verdict();
  errors_name_the_cause_and_the_caller();
  verdict();
  narrow_traps_on_the_device();
  return failures;
}
