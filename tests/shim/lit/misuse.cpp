// What converts to a stream, and what must not compile.
// DEFINE: %{includes} = -I%shim -isystem %cuda/include -isystem %cuda/include/cccl
// RUN: %cxx -std=c++17 %{includes} -Wall -Wextra -Werror -fsyntax-only %s
// DEFINE: %{verify} = -Xclang -verify -Xclang -verify-ignore-unexpected=note
// RUN: %clangxx -std=c++17 %{includes} %{verify} -DMISUSE -fsyntax-only %s
#include <onstream/event.hpp>
#include <onstream/memory.hpp>
#include <onstream/resource_ref.hpp>
#include <onstream/stream.hpp>

#include <cuda/stream_ref>

struct wrapper {
  operator cudaStream_t();
};

struct explicit_wrapper {
  explicit operator cudaStream_t() const;
};

struct resource {
  void *allocate_async(size_t, size_t, cuda::stream_ref) const;
  void deallocate_async(void *, size_t, size_t, cuda::stream_ref) const;
};

void take(onstream::stream_ref);
void take_theirs(cuda::stream_ref);

void use(cudaStream_t handle, wrapper wrapped, cuda::stream_ref theirs,
         const onstream::stream &owner, resource &kept) {
  take(handle);
  take(wrapped);
  take(theirs);
  take(owner);
  take_theirs(onstream::current());
  take_theirs(cuda::stream_ref{onstream::current()});
  cudaStreamSynchronize(onstream::current());
  [[maybe_unused]] const onstream::resource_ref borrowed = kept;
}

#ifdef MISUSE
void misuse(onstream::device gpu, onstream::stream owner, onstream::event marker, void *address) {
  take(0);                            // expected-error {{no matching function}}
  take(NULL);                         // expected-error {{no matching function}}
  take(nullptr);                      // expected-error {{no matching function}}
  take({});                           // expected-error {{no matching function}}
  take(address);                      // expected-error {{no matching function}}
  take(explicit_wrapper{});           // expected-error {{no matching function}}
  take(gpu.create_stream());          // expected-error {{no matching function}}
  gpu.create_stream().get();          // expected-error {{deleted}}
  onstream::memset(address, 0, 1, 0); // expected-error {{no viable conversion}}

  onstream::stream::create(0);            // expected-error {{no viable conversion}}
  onstream::event::create();              // expected-error {{too few arguments}}
  onstream::device unnamed;               // expected-error {{no matching constructor}}
  onstream::stream second_owner = owner;  // expected-error {{deleted}}
  onstream::event second_marker = marker; // expected-error {{deleted}}

  const onstream::scope dangling{gpu.create_stream()}; // expected-error {{no matching constructor}}
  new onstream::scope{owner};                          // expected-error {{deleted}}
  onstream::set_default_stream(owner.get());           // expected-error {{cannot initialize}}
  onstream::resource_ref temporary = resource{};       // expected-error {{deleted}}
}
#endif
