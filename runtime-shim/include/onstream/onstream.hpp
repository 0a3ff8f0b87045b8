// All of onstream that this unit can compile: the pool needs C++17 and exceptions, and vectors and
// policies also need Thrust on the include path.
#pragma once

#include <onstream/current.hpp>
#include <onstream/device.hpp>
#include <onstream/driver.hpp>
#include <onstream/error.hpp>
#include <onstream/event.hpp>
#include <onstream/index.hpp>
#include <onstream/memory.hpp>
#include <onstream/narrow.hpp>
#include <onstream/stream.hpp>
#include <onstream/stream_ref.hpp>

#if __cplusplus >= 201703L && defined(__cpp_exceptions)
#include <onstream/pool.hpp>
#include <onstream/resource_ref.hpp>
#include <onstream/shared_stream.hpp>

#if __has_include(<thrust/version.h>)
#include <onstream/device_vector.hpp>
#include <onstream/policy.hpp>
#include <onstream/transfer.hpp>
#endif
#endif
