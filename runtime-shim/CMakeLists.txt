# The shim alone. It needs the CUDA Toolkit and nothing else of streamtidy.
cmake_minimum_required(VERSION 3.20)
project(onstream VERSION 0.1.0 LANGUAGES CXX)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

find_package(CUDAToolkit 12 REQUIRED)

add_library(onstream INTERFACE)
add_library(onstream::onstream ALIAS onstream)
target_include_directories(onstream INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

# Headers only. Whether to link a static runtime, a shared one or just the driver is the user's choice.
target_link_libraries(onstream INTERFACE CUDA::toolkit)

install(TARGETS onstream EXPORT onstream)
install(DIRECTORY include/ TYPE INCLUDE)

set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/onstream)
write_basic_package_version_file(onstream-config-version.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(EXPORT onstream NAMESPACE onstream:: FILE onstream-targets.cmake DESTINATION ${package_dir})
install(FILES onstream-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/onstream-config-version.cmake
  DESTINATION ${package_dir})
