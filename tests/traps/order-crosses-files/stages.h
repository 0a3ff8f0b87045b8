#pragma once
#include <cuda_runtime.h>

void seed(int* cell, int value);
void publish(int* cells, cudaStream_t stream);
void produce(int* cell, cudaStream_t stream);
void produce_and_fetch(int* cell, int* value, cudaStream_t stream);

void relay(int* cells, cudaStream_t stream);
int fetch(const int* cell);
