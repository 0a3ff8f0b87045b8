# Finds LLVM and Clang 22, and defines `streamtidy-clang`: what all code built on them needs.
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_package(Clang REQUIRED CONFIG HINTS ${LLVM_INSTALL_PREFIX})

add_library(streamtidy-clang INTERFACE)
target_compile_features(streamtidy-clang INTERFACE cxx_std_20)
target_compile_options(streamtidy-clang INTERFACE -Wall -Wextra -Wno-missing-field-initializers)
target_include_directories(streamtidy-clang INTERFACE ${PROJECT_SOURCE_DIR})
target_include_directories(streamtidy-clang SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(streamtidy-clang INTERFACE clang-cpp LLVM)
if(NOT LLVM_ENABLE_RTTI)
  target_compile_options(streamtidy-clang INTERFACE -fno-rtti)
endif()
