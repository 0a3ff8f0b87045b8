// As little of CUDA as a finding needs, for tests that run the tool often.
#pragma once

typedef struct CUstream_st *cudaStream_t;
void work(int, cudaStream_t = 0);
void rest(int);
