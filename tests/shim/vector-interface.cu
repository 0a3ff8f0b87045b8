// The same code must print the same with Thrust's vector and with both flavours of ours.
#include "testing.cuh"

#include <onstream/device_vector.hpp>

#include <cuda/stream_ref>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/swap.h>
#include <thrust/tuple.h>

#include <iterator>
#include <list>
#include <sstream>
#include <string>

template <class Element> using theirs = thrust::device_vector<Element>;
template <class Element> using ordered = onstream::device_vector<Element>;
template <class Element> using blocking = onstream::device_vector<Element, onstream::blocking>;

static_assert(std::is_same_v<blocking<int>::iterator, theirs<int>::iterator>);
static_assert(std::is_same_v<blocking<int>::const_iterator, theirs<int>::const_iterator>);
static_assert(std::is_same_v<blocking<int>::pointer, theirs<int>::pointer>);
static_assert(std::is_nothrow_move_constructible_v<ordered<int>>);

__managed__ int living = 0;

/// Counts its instances on the device.
struct counted {
  int number = 7;

  __host__ __device__ counted() { count(1); }
  __host__ __device__ counted(const counted &other) : number(other.number) { count(1); }
  __host__ __device__ ~counted() { count(-1); }
  counted &operator=(const counted &) = default;

  __host__ __device__ static void count([[maybe_unused]] int change) {
#ifdef __CUDA_ARCH__
    atomicAdd(&living, change);
#endif
  }
};

struct no_default {
  int number;

  __host__ __device__ explicit no_default(int number) : number(number) {}
};

class transcript {
public:
  template <class... Values> void note(const Values &...values) {
    ((text_ << values << ' '), ...) << '\n';
  }

  template <class Vector> void list(const Vector &vector) {
    for (const auto &item : thrust::host_vector<typename Vector::value_type>(vector))
      text_ << item << ' ';
    text_ << "in " << vector.size() << '\n';
  }

  std::string text() const { return text_.str(); }

private:
  std::ostringstream text_;
};

template <template <class> class Vector> void construct(transcript &log) {
  const std::vector<int> standard{4, 5, 6};
  const std::list<int> linked{7, 8};
  const thrust::host_vector<int> host{1, 2};
  std::istringstream words{"3 1 4"};

  log.list(Vector<int>{});
  log.list(Vector<int>(3, 9));
  log.list(Vector<int>(3)); // In memory that the last line left dirty.
  log.list(Vector<int>(2, 0));
  log.list(Vector<int>{2, 0});
  log.list(Vector<int>(2, 5, thrust::device_allocator<int>{}));
  log.list(Vector<int>(standard));
  log.list(Vector<int>(host));
  log.list(Vector<int>(theirs<int>(2, 3)));
  log.list(Vector<int>(standard.data(), standard.data() + 2));
  log.list(Vector<int>(linked.begin(), linked.end()));
  log.list(Vector<int>(std::istream_iterator<int>{words}, std::istream_iterator<int>{}));
  log.list(Vector<int>(thrust::counting_iterator<int>{5}, thrust::counting_iterator<int>{8}));
  log.list(Vector<int>(Vector<float>{1.5F, 2.5F}));
  log.list(Vector<bool>(2, true));
  log.list(Vector<bool>(std::vector<bool>{true, false}));

  std::vector<Vector<int>> nested(2, Vector<int>{1, 2});
  nested.emplace_back(3, 4);
  nested.erase(nested.begin());
  log.list(nested[0]);
  log.list(nested[1]);
}

template <template <class> class Vector> void modify(transcript &log) {
  Vector<int> vector;
  const std::list<int> linked{7, 8};
  const auto step = [&] {
    log.list(vector);
    log.note(vector.capacity());
  };
  for (int item = 0; item < 5; ++item)
    vector.push_back(item);
  step();
  const auto address = vector.data();
  log.note(*vector.insert(vector.begin() + 1, 20));
  vector.insert(vector.end() - 1, 2, 30);
  log.note(vector.data() == address);
  step();
  vector.insert(vector.begin() + 2, linked.begin(), linked.end());
  step();
  log.note(*vector.erase(vector.begin() + 1, vector.begin() + 3));
  vector.erase(vector.end() - 1);
  vector.pop_back();
  step();
  vector.resize(2);
  vector.resize(4);
  vector.resize(5, 6);
  step();
  vector.shrink_to_fit();
  step();
  vector.assign(7, 1);
  step();
  vector.reserve(20);
  vector = {1, 2, 3};
  step();
  vector = std::vector<int>(9, 2);
  step();
  vector = thrust::host_vector<int>(21, 3);
  step();
  Vector<int> other{8, 9};
  swap(vector, other);
  step();
  thrust::swap(vector, other);
  vector = other;
  step();
  other.clear();
  vector = std::move(other);
  step();
}

template <template <class> class Vector> void access(transcript &log) {
  Vector<int> vector{1, 2, 3, 4};
  const Vector<int> &constant = vector;
  log.note(vector[0], constant[1], vector.front(), constant.back(), *vector.rbegin(),
           *begin(vector));
  log.note(vector[0] == vector[1], vector[0] < constant[1], vector[2] + (2 * vector[3]),
           vector[0] == 1);
  log.note(thrust::raw_pointer_cast(&vector[1]) - thrust::raw_pointer_cast(constant.data()));
  vector[0] = vector[3];
  vector[1] = constant[2] + 1;
  vector[2] = *vector.begin();
  *vector.begin() = vector[1];
  vector[3] += vector[0];
  vector[3] = Vector<float>{2.5F}[0];
  log.note(vector[0]++);
  log.note(--vector[1]);
  log.list(vector);

  thrust::device_reference<int> sliced = vector[3];
  sliced = 11;
  auto first = vector[0];
  auto last = vector[3];
  using std::swap;
  swap(first, last);
  log.list(vector);

  Vector<thrust::tuple<int, float>> pairs(2);
  pairs[1] = thrust::make_tuple(3, 0.5F);
  const thrust::tuple<int, float> zero = pairs[0];
  const thrust::tuple<int, float> pair = pairs.back();
  log.note(thrust::get<0>(zero), thrust::get<0>(pair), thrust::get<1>(pair));
}

template <template <class> class Vector> void convert(transcript &log) {
  const Vector<int> vector{1, 2, 3};
  const thrust::host_vector<int> direct(vector);
  const thrust::host_vector<float> widened = vector;
  thrust::host_vector<int> assigned(3);
  const int *const address = assigned.data();
  assigned = vector;
  theirs<int> device = vector;
  device = vector;
  log.list(direct);
  log.list(widened);
  log.list(assigned);
  log.list(device);
  log.note(assigned.data() == address);
  const thrust::host_vector<no_default> explicit_only = Vector<no_default>(2, no_default{4});
  log.note(explicit_only.size(), explicit_only.back().number);
  log.note(vector == direct, direct == vector, vector != std::vector<int>{1, 2, 4},
           vector == device, vector == Vector<int>{1, 2, 3}, vector == Vector<int>{1, 2, 0},
           vector == Vector<int>{1});
}

template <template <class> class Vector> void live_and_die(transcript &log) {
  const auto count = [&] {
    cudaDeviceSynchronize();
    log.note(living);
  };
  {
    Vector<counted> vector(3);
    count();
    log.note(static_cast<counted>(vector[2]).number);
    cudaDeviceSynchronize();
    living = 3; // Thrust's staging of a single element does not balance the count.
    vector.resize(9);
    count();
    vector.erase(vector.begin(), vector.begin() + 2);
    count();
    Vector<counted> copied = vector;
    copied.pop_back();
    count();
  }
  count();
}

template <template <class> class Vector> std::string run() {
  transcript log;
  construct<Vector>(log);
  modify<Vector>(log);
  access<Vector>(log);
  convert<Vector>(log);
  live_and_die<Vector>(log);
  return log.text();
}

void constructors_take_a_stream() {
  const onstream::stream owner = lone_stream();
  cudaStream_t handle = owner.get();
  const std::vector<int> pair{1, 2};
  const auto holds = [&](const auto &vector, const std::vector<int> &wanted) {
    return vector.stream().get() == handle && vector == wanted;
  };
  EXPECT(holds(ordered<int>(handle), {}));
  EXPECT(holds(ordered<int>(2, owner), {0, 0}));
  EXPECT(holds(ordered<int>(2, 0, cuda::stream_ref{handle}), {0, 0}));
  EXPECT(holds(ordered<int>(pair.begin(), pair.end(), onstream::stream_ref{handle}), pair));
  EXPECT(holds(ordered<int>({1, 2}, handle), pair));
  EXPECT(holds(ordered<int>(pair, handle), pair));
  EXPECT(holds(ordered<int>(ordered<int>{1, 2}, handle), pair));
  EXPECT(holds(blocking<int>(ordered<int>{1, 2}, handle), pair));
  EXPECT(holds(blocking<int>(ordered<int>(pair, handle)), pair));
  EXPECT(holds(ordered<bool>(2, handle), {0, 0}));
  EXPECT(holds(ordered<bool>(2, onstream::stream_ref{handle}), {0, 0}));
  EXPECT(ordered<int>(2, onstream::no_init, handle).size() == 2);
  EXPECT(ordered<int>(2, handle, onstream::no_init).size() == 2);

  EXPECT(holds(onstream::device_vector(2, 1, handle), {1, 1}));
  EXPECT(holds(onstream::device_vector(pair, handle), pair));
  EXPECT(holds(onstream::device_vector(pair.begin(), pair.end(), handle), pair));
  EXPECT(onstream::device_vector{1, 2} == pair);
}

int main() {
  const std::string wanted = run<theirs>();
  for (const std::string &got : {run<ordered>(), run<blocking>()}) {
    EXPECT(got == wanted);
    if (got != wanted)
      std::printf("got:\n%s\nwanted:\n%s\n", got.c_str(), wanted.c_str());
  }
  constructors_take_a_stream();
  return verdict();
}
