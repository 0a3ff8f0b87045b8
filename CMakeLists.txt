cmake_minimum_required(VERSION 3.24)
project(streamtidy VERSION 0.1.0 LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# The programs find their files relative to themselves, so the layout is fixed.
set(CMAKE_INSTALL_BINDIR bin)
set(CMAKE_INSTALL_LIBDIR lib)
set(CMAKE_INSTALL_INCLUDEDIR include)
set(CMAKE_INSTALL_DATADIR share)

include(cmake/Clang.cmake)

add_subdirectory(checks)
add_subdirectory(runtime-shim)
add_subdirectory(tool)
add_subdirectory(tool/audit)
add_subdirectory(tool/clangd)

include(cmake/Package.cmake)

find_package(GTest)
if(GTest_FOUND)
  add_subdirectory(tests/unit)
endif()
