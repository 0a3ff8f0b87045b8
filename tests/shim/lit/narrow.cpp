// RUN: %cxx -std=c++11 -Wall -Wextra -Werror -I%shim -isystem %cuda/include %s -o %t
// RUN: %t | FileCheck %s
// RUN: %cxx -std=c++11 -fno-exceptions -I%shim -isystem %cuda/include %s -o %t
// RUN: not --crash %t 2>&1 | FileCheck %s --check-prefix=ABORT
#include <onstream/narrow.hpp>

using onstream::grid_for;
using onstream::narrow;

enum { tile = 16 };

static_assert(narrow<int>(int64_t{INT32_MIN}) == INT32_MIN, "");
static_assert(narrow<unsigned>(uint64_t{UINT32_MAX}) == UINT32_MAX, "");
static_assert(narrow<char>(tile) == 16, "");
static_assert(grid_for(0, 256) == 0 && grid_for(256U, 256) == 1 && grid_for(257, tile) == 17, "");
static_assert(grid_for(int64_t{INT32_MAX} * 1024, 1024) == INT32_MAX, "");

template <class Action> void attempt(Action action) {
#ifdef __cpp_exceptions
  try {
    action();
  } catch (const onstream::narrowing_error &failure) {
    puts(failure.what());
  }
#else
  action();
#endif
}

int main() {
  // ABORT: narrow.cpp:[[@LINE+2]]: narrow: the value does not fit
  // CHECK: narrow.cpp:[[@LINE+1]]: narrow: the value does not fit
  attempt([] { narrow<int>(int64_t{INT32_MAX} + 1); });
  // CHECK: narrow.cpp:[[@LINE+1]]: narrow:
  attempt([] { narrow<unsigned>(-1); });
  // CHECK: narrow.cpp:[[@LINE+1]]: narrow:
  attempt([] { narrow<int>(UINT64_MAX); });
  // CHECK: narrow.cpp:[[@LINE+1]]: grid_for: more than 2^31 - 1 blocks
  attempt([] { grid_for((int64_t{INT32_MAX} * 1024) + 1, 1024); });
  // CHECK: narrow.cpp:[[@LINE+1]]: grid_for: more than
  attempt([] { grid_for(UINT64_MAX, 1024); });
  // CHECK: narrow.cpp:[[@LINE+1]]: grid_for: a block needs a thread
  attempt([] { grid_for(1, 0); });
  // CHECK: narrow.cpp:[[@LINE+1]]: narrow:
  attempt([] { grid_for(-1, 1); });
}
