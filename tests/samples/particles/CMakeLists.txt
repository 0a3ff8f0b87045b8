cmake_minimum_required(VERSION 3.24)
project(particles LANGUAGES CXX CUDA)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)
find_package(CUDAToolkit REQUIRED)

add_executable(particles main.cpp buffer.cpp motion.cu)
target_link_libraries(particles PRIVATE CUDA::cudart_static)
