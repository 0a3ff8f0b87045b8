// A library that takes a stream, and then forgets it in three ways.
#pragma once

#include <stddef.h>

#include <cuda_runtime.h>

__host__ __device__ inline int smoothedAt(const int *signal, size_t i, size_t n)
{
    return (signal[i == 0 ? i : i - 1] + 2 * signal[i] + signal[i + 1 == n ? i : i + 1]) / 4;
}

void smooth(const int *signal, int *smoothed, size_t n, cudaStream_t stream = 0);

// Counts the samples that lie above the threshold once smoothed. All pointers are the device's.
cudaError_t countPeaks(const int *signal, int *scratch, size_t n, int threshold, int *peaks,
                       cudaStream_t stream);
