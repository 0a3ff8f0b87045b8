// A view of a stream that someone else owns.
#pragma once

#include <onstream/detail/config.hpp>
#include <onstream/error.hpp>

#include <type_traits>
#include <utility>

namespace onstream {
namespace detail {

template <bool Condition> using require = typename std::enable_if<Condition, int>::type;

template <class Stream>
struct converts_to_handle
    : std::integral_constant<
          bool, std::is_convertible<Stream, cudaStream_t>::value &&
                    !std::is_same<typename std::decay<Stream>::type, decltype(nullptr)>::value> {};

// cuda::stream_ref is known by its shape, because its header is slow and needs C++17.
template <class View, class = int> struct is_stream_view : std::false_type {};
template <class View>
struct is_stream_view<
    View, require<std::is_same<typename View::value_type, cudaStream_t>::value &&
                  std::is_same<decltype(std::declval<const View &>().get()), cudaStream_t>::value>>
    : std::is_convertible<cudaStream_t, View> {};

} // namespace detail

/// A stream handle that is never null. It owns nothing: the stream must outlive it.
class stream_ref {
public:
  /// From a cudaStream_t or whatever converts to one, but not from `0` or `nullptr`. A handle that
  /// is null at run time becomes the stream that null means in the calling unit.
  template <class Stream,
            detail::require<!std::is_same<typename std::decay<Stream>::type, stream_ref>::value &&
                            detail::converts_to_handle<Stream>::value> = 0>
  stream_ref(Stream &&source, cudaStream_t if_null = ONSTREAM_UNIT_STREAM)
      : handle_(named(std::forward<Stream>(source), if_null)) {}

  /// From a cuda::stream_ref.
  template <class View, detail::require<detail::is_stream_view<View>::value &&
                                        !detail::converts_to_handle<View>::value> = 0>
  stream_ref(const View &source, cudaStream_t if_null = ONSTREAM_UNIT_STREAM)
      : handle_(named(source.get(), if_null)) {}

  ONSTREAM_HOST_DEVICE cudaStream_t get() const noexcept { return handle_; }
  ONSTREAM_HOST_DEVICE operator cudaStream_t() const noexcept { return handle_; }

  /// To a cuda::stream_ref.
  template <class View, detail::require<detail::is_stream_view<View>::value> = 0>
  operator View() const {
    return handle_;
  }

  /// Blocks until the stream's work has finished.
  void sync(call_site caller = call_site::here()) const {
    throw_on_error(cudaStreamSynchronize(handle_), caller);
  }

private:
  static cudaStream_t named(cudaStream_t handle, cudaStream_t if_null) noexcept {
    return handle != nullptr ? handle : if_null;
  }

  cudaStream_t handle_;
};

} // namespace onstream
