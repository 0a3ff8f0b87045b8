// A header that CUDA and plain C++ both include.

#ifndef GRID_H
#define GRID_H

#include <cuda_runtime.h>

inline void clear(int* cells) { cudaMemset(cells, 0, 4); } // expect: cuda-default-stream
void advance(int* cells);
void publish(int* cells, cudaStream_t stream);

#endif
