// Headers that name a vector are shared with units that a C++ compiler builds. What Thrust's vector
// can do there must compile and link, and so must the operations that need no kernel of ours.
// DEFINE: %{includes} = -I%shim -isystem %cuda/include -isystem %cuda/include/cccl
// RUN: %cxx -std=c++17 %{includes} -Wall -Wextra -Werror -fvisibility=hidden -c %s -o %t.o
// RUN: %nvcc %t.o -o %t
//
// Shared libraries share the pools and the shared streams.
// RUN: llvm-readelf --symbols --demangle %t.o | FileCheck %s
// CHECK-DAG: DEFAULT {{[0-9]+}} onstream::detail::pools()::states
// CHECK-DAG: DEFAULT {{[0-9]+}} onstream::detail::shared_streams()::streams
#include <onstream/onstream.hpp>

template <class Flavour> float round_trip() {
  const thrust::host_vector<float> host(3, 1);
  onstream::device_vector<float, Flavour> vector = host;
  onstream::device_vector<float, Flavour> other(vector);
  vector.resize(5);
  vector.swap(other);
  vector = std::move(other);
  vector[0] = vector[1] + 1;
  thrust::host_vector<float> copied = vector;
  onstream::copy(vector.begin(), vector.end(), copied.begin(), onstream::current());
  return onstream::load(*vector.data(), onstream::current());
}

int main() { return round_trip<onstream::ordered>() == round_trip<onstream::blocking>() ? 0 : 1; }
