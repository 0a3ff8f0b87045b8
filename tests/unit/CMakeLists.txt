add_executable(streamtidy-unit-tests
  ArchitecturesTest.cpp ChevronsTest.cpp CommandTest.cpp DiffTest.cpp FormatTest.cpp MergeTest.cpp
  SerialiseTest.cpp WriteTest.cpp)
target_link_libraries(streamtidy-unit-tests PRIVATE streamtidy-engine GTest::gtest_main)
target_precompile_headers(streamtidy-unit-tests PRIVATE
  <gtest/gtest.h> <llvm/ADT/STLExtras.h> <llvm/ADT/StringExtras.h> <llvm/Support/Error.h> <random>)
# These run for a second; optimising them would take a minute.
target_compile_options(streamtidy-unit-tests PRIVATE -O0)
